import { createCipheriv, randomBytes, scryptSync } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { hostname, userInfo } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { KNOWN_AGENTS } from '../../src/index.ts';
import { Secrets } from '../../src/keys/secrets.ts';

const KEY = 'dummy-secret-key';
const GOOGLE_LOGIN = { GOOGLE_APPLICATION_CREDENTIALS: '/dev/null' };
const OPENCODE_CONFIG = '.config/opencode/opencode.json';
const OPENCODE_LOGIN = '.local/share/opencode/auth.json';

function write(folder, name, content) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

const textUnder = (place) =>
  statSync(place).isDirectory()
    ? readdirSync(place)
        .map((name) => textUnder(path.join(place, name)))
        .join('\n')
    : readFileSync(place, 'utf8');

/** Readies an agent for the sandbox. `visible` is all that it would find in its variables and files. */
async function ready(name, variables, files = {}, model = 'mine/large') {
  const [HOME, cwd, stateDir, scratchDir] = [0, 1, 2, 3].map(() => emptyFolder());
  for (const [file, content] of Object.entries(files)) write(HOME, file, content);
  const [masked, steps] = [[], []];
  const exit = () => steps.splice(0).forEach((step) => step());
  onTestFinished(exit);
  const secrets = new Secrets((_, value) => masked.push(value));
  const env = { HOME, ...variables };
  const task = { model: { model }, instructions: '', tools: { url: 'http://127.0.0.1:1', token: 'dummy' } };
  const launch = { cwd, filesAt: cwd, stateDir, scratchDir, env, sandboxed: true, task, secrets };
  const profile = await KNOWN_AGENTS[name].loadProfile();
  const setup = await profile({
    ...launch,
    command: [],
    onStarted: () => {},
    onExit: (step) => steps.push(step),
  });
  await setup.renewal?.syncCopy();
  const visible = () =>
    JSON.stringify(secrets.withoutWithheld({ ...env, ...setup.env })) +
    [stateDir, ...setup.readable, ...setup.writable].map(textUnder).join('\n');
  return { HOME, stateDir, setup, masked, visible, exit };
}

/** As Gemini's own code writes it. */
function geminiStore(accessToken) {
  const [iv, salt] = [randomBytes(12), `${hostname()}-${userInfo().username}-gemini-cli`];
  const cipher = createCipheriv('aes-256-gcm', scryptSync('gemini-cli-oauth', salt, 32), iv);
  const data = { 'gemini-cli-api-key': { 'default-api-key': JSON.stringify({ token: { accessToken } }) } };
  const hex = cipher.update(JSON.stringify(data), 'utf8', 'hex') + cipher.final('hex');
  return [iv.toString('hex'), cipher.getAuthTag().toString('hex'), hex].join(':');
}

const codexWith = (line) => ({
  '.codex/config.toml': `model_provider = "mine"\n[model_providers.mine]\nbase_url = "https://gateway.test/v1"\n${line}`,
});
const opencodeWith = (options, more) => ({
  [OPENCODE_CONFIG]: {
    provider: { mine: { options: { baseURL: 'https://gateway.test/v1', ...options }, ...more } },
  },
});

test.each([
  ['claude', { ANTHROPIC_API_KEY: KEY, UNDER_ANOTHER_NAME: KEY }],
  ['claude', { ANTHROPIC_AUTH_TOKEN: KEY }],
  ['claude', { CLAUDE_CODE_OAUTH_TOKEN: KEY }],
  ['claude', { ANTHROPIC_CUSTOM_HEADERS: `anthropic-beta: one\r\nAuthorization: Bearer ${KEY}` }],
  [
    'claude',
    { CLAUDE_CODE_USE_BEDROCK: '1', AWS_BEARER_TOKEN_BEDROCK: KEY, ANTHROPIC_API_KEY: `other-${KEY}` },
  ],
  [
    'claude',
    { CLAUDE_CODE_USE_FOUNDRY: '1', ANTHROPIC_FOUNDRY_RESOURCE: 'mine', ANTHROPIC_FOUNDRY_API_KEY: KEY },
  ],
  ['claude', {}, { '.claude/settings.json': { env: { ANTHROPIC_API_KEY: KEY } } }],
  ['claude', {}, { '.claude.json': { primaryApiKey: KEY } }],
  ['codex', { CODEX_API_KEY: KEY, OPENAI_API_KEY: `other-${KEY}` }],
  ['codex', {}, { '.codex/auth.json': { OPENAI_API_KEY: KEY } }],
  [
    'codex',
    { MINE: KEY },
    { ...codexWith('env_key = "MINE"'), '.codex/auth.json': { OPENAI_API_KEY: `other-${KEY}` } },
  ],
  ['codex', { MINE: KEY }, codexWith('env_http_headers = { api-key = "MINE" }')],
  ['codex', {}, codexWith(`http_headers = { api-key = "${KEY}" }`)],
  ['codex', {}, codexWith(`experimental_bearer_token = "${KEY}"`)],
  ['codex', {}, codexWith(`query_params = { api-version = "1", key = "${KEY}" }`)],
  ['gemini', { GEMINI_API_KEY: KEY, GOOGLE_API_KEY: `other-${KEY}` }],
  ['gemini', { GOOGLE_GENAI_USE_VERTEXAI: 'true', GOOGLE_API_KEY: KEY }],
  ['gemini', { GEMINI_CLI_CUSTOM_HEADERS: `X-Team: a, X-Key: ${KEY}` }],
  ['gemini', {}, { '.env': `\uFEFFGEMINI_API_KEY="${KEY}"\r\nDATABASE=other-${KEY}\r\n` }],
  ['gemini', {}, { '.gemini/gemini-credentials.json': geminiStore(KEY) }],
  ['opencode', { OPENAI_API_KEY: `other-${KEY}` }, opencodeWith({ apiKey: KEY })],
  ['opencode', { MINE: KEY }, opencodeWith({ apiKey: '{env:MINE}' })],
  ['opencode', { MINE: KEY }, opencodeWith({}, { env: ['MINE'] })],
  ['opencode', { MINE: KEY }, opencodeWith({ headers: { Authorization: 'Bearer {env:MINE}' } })],
  ['opencode', {}, { ...opencodeWith({ apiKey: '{file:~/key}' }), key: `${KEY}\n` }],
  [
    'opencode',
    {},
    {
      ...opencodeWith({}),
      [OPENCODE_LOGIN]: { mine: { type: 'api', key: KEY }, xai: { type: 'api', key: `other-${KEY}` } },
    },
  ],
  [
    'opencode',
    { MINE_KEY: KEY },
    { '.cache/opencode/models.json': { mine: { api: 'https://mine.test/v1', env: ['MINE_KEY'] } } },
  ],
])("%s gets a stand-in and the relay's address, with %j (case %#)", async (name, env, files) => {
  const { setup, masked, visible } = await ready(name, env, files);
  const direct = setup.usualHosts.filter((host) => !(name === 'claude' && host === 'api.anthropic.com:443'));
  expect([setup.hosts, direct]).toEqual([[expect.stringMatching(/^127\.0\.0\.1:\d+$/)], []]);
  expect(visible()).not.toContain(KEY);
  expect([
    visible().includes('farero-stand-in-'),
    visible().includes(setup.hosts[0]),
    [...new Set(masked)],
  ]).toEqual([true, true, [KEY]]);
});

test.each([
  [
    'claude',
    { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1' },
    {},
    'bedrock-runtime.eu-west-1.amazonaws.com:443',
  ],
  [
    'claude',
    { ...GOOGLE_LOGIN, CLAUDE_CODE_USE_VERTEX: '1', CLOUD_ML_REGION: 'global' },
    {},
    'aiplatform.googleapis.com:443',
  ],
  [
    'claude',
    { CLAUDE_CODE_USE_BEDROCK: '1', ANTHROPIC_CUSTOM_HEADERS: 'X-Amzn-Bedrock-GuardrailVersion: 1' },
    {},
    'bedrock-runtime.us-east-1.amazonaws.com:443',
  ],
  [
    'claude',
    { ...GOOGLE_LOGIN, CLAUDE_CODE_USE_VERTEX: '1', ANTHROPIC_AUTH_TOKEN: KEY },
    { '.claude/settings.json': { apiKeyHelper: `echo ${KEY}` } },
    'us-east5-aiplatform.googleapis.com:443',
  ],
  [
    'opencode',
    {},
    opencodeWith({}, { models: { other: { headers: { 'X-Key': KEY } } } }),
    'gateway.test:443',
  ],
  ['codex', {}, { '.codex/config.toml': 'model_provider = "ollama"' }, 'localhost:11434'],
  [
    'gemini',
    { ...GOOGLE_LOGIN, GOOGLE_GENAI_USE_VERTEXAI: 'true', GOOGLE_CLOUD_LOCATION: 'us-east4' },
    {},
    'us-east4-aiplatform.googleapis.com:443',
  ],
  ['opencode', {}, opencodeWith({ baseURL: 'http://127.0.0.1:8080/v1' }), '127.0.0.1:8080'],
])('with no key to relay, %s may reach its model itself: %j', async (name, env, files, host) => {
  const { setup, visible } = await ready(name, env, files);
  expect([[...setup.hosts, ...setup.usualHosts][0], visible().includes(KEY)]).toEqual([host, false]);
});

const WITH_LOGIN = `https://me:${KEY}@gateway.test/v1`;

test.each([
  ['claude', { ANTHROPIC_BASE_URL: WITH_LOGIN }],
  [
    'codex',
    {},
    { '.codex/config.toml': `model_provider = "mine"\n[model_providers.mine]\nbase_url = "${WITH_LOGIN}"` },
  ],
  ['gemini', { GOOGLE_GEMINI_BASE_URL: WITH_LOGIN }],
  ['opencode', {}, opencodeWith({ baseURL: WITH_LOGIN })],
  ['opencode', {}, opencodeWith({ baseURL: WITH_LOGIN, apiKey: `other-${KEY}` })],
  ['opencode', { OPENAI_BASE_URL: WITH_LOGIN }, {}, 'openai/large'],
])('the login in a base URL stays outside for %s (case %#)', async (name, env, files, model) => {
  const { setup, masked, visible } = await ready(name, env, files, model);
  expect([setup.hosts, masked.includes(KEY)]).toEqual([[expect.stringMatching(/^127\.0\.0\.1:\d+$/)], true]);
  expect(visible()).not.toContain(KEY);
});

const SUBSCRIPTION = { [OPENCODE_LOGIN]: { mine: { type: 'oauth', access: 'a', refresh: 'r', expires: 0 } } };

test("a key in opencode's config stays outside if the provider has a subscription", async () => {
  const { visible } = await ready('opencode', {}, { ...opencodeWith({ apiKey: KEY }), ...SUBSCRIPTION });
  expect(visible()).not.toContain(KEY);
});

const GCLOUD = { '.config/gcloud/application_default_credentials.json': { refresh_token: KEY } };

test.each([
  ['claude', { CLAUDE_CODE_USE_VERTEX: '1' }, GCLOUD, undefined, 'Google Cloud credentials'],
  ['gemini', { GOOGLE_GENAI_USE_VERTEXAI: 'true' }, GCLOUD, undefined, 'Google Cloud credentials'],
  ['opencode', {}, GCLOUD, 'google-vertex/large', 'Google Cloud credentials'],
  ['opencode', {}, opencodeWith({ secretAccessKey: KEY }), undefined, 'options.secretAccessKey'],
  [
    'opencode',
    {},
    opencodeWith({ auth: { private_key: '{file:~/.profile}' } }, {}),
    undefined,
    'private_key',
  ],
  [
    'opencode',
    {},
    { ...opencodeWith({ headers: { 'x-api-key': KEY } }), ...SUBSCRIPTION },
    undefined,
    'x-api-key',
  ],
  [
    'opencode',
    {},
    { ...opencodeWith({}, { models: { large: { headers: { authorization: KEY } } } }), ...SUBSCRIPTION },
    undefined,
    'models.large.headers',
  ],
  ['opencode', {}, opencodeWith({ baseURL: undefined, apiKey: KEY }), undefined, 'options.apiKey'],
  ['opencode', {}, { [OPENCODE_LOGIN]: { mine: { type: 'api', key: KEY } } }, undefined, 'no address'],
])(
  '%s is refused a secret that cannot be relayed and was not passed (case %#)',
  async (name, env, files, model, said) => {
    await expect(ready(name, env, { '.profile': KEY, ...files }, model)).rejects.toThrow(said);
  },
);

test('a secret that the user passes by its variable goes inside, and no profile passes Google credentials', async () => {
  const options = { secretAccessKey: '{env:MINE}', promptCacheKey: 'one-for-all' };
  expect((await ready('opencode', { MINE: KEY }, opencodeWith(options))).visible()).toContain(KEY);
  const variables = Object.values(KNOWN_AGENTS).flatMap((agent) => agent.variables);
  expect(variables).not.toContain('GOOGLE_APPLICATION_CREDENTIALS');
});

test("opencode's catalog tells which model a gateway's own name is", async () => {
  const canonical_model_id = 'openai/gpt-oss-120b';
  const models = { 'green-r': { canonical_model_id }, 'a/gpt-oss-120b': { canonical_model_id } };
  const { setup } = await ready('opencode', {}, { '.cache/opencode/models.json': { green: { models } } });
  const offered = ['green/green-r', 'green/a/gpt-oss-120b', 'other/green-r'].map((id) => ({ id }));
  expect(setup.fixModelList(offered).map(({ sameAs }) => sameAs)).toEqual([
    canonical_model_id,
    undefined,
    undefined,
  ]);
});

test("Claude's login in the keychain of macOS is read outside, and copied without its refresh token", async () => {
  const folder = emptyFolder();
  const asked = 'find-generic-password -a ada -w -s Claude Code-credentials';
  chmodSync(
    write(folder, 'security', `#!/bin/sh\n[ "$*" = '${asked}' ] && /bin/cat '${folder}/entry'`),
    0o755,
  );
  const store = (accessToken, expiresAt) =>
    write(folder, 'entry', { claudeAiOauth: { accessToken, expiresAt, refreshToken: 'dummy-refresh' } });
  store('dummy-first', 1);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  const { setup, visible, masked } = await ready('claude', { PATH: folder, USER: 'ada' });
  expect([visible().includes('dummy-first'), await setup.renewal.syncCopy()]).toEqual([true, 1]);
  store('dummy-second', 2);
  expect([await setup.renewal.syncCopy(), visible().includes('dummy-second')]).toEqual([2, true]);
  expect([visible().includes('dummy-refresh'), masked.includes('dummy-refresh')]).toEqual([false, true]);
});

test("opencode's renewed tokens go to the user's file and back, and nothing else that an agent writes does", async () => {
  const login = (count) => ({
    type: 'oauth',
    access: `access-${count}`,
    refresh: `refresh-${count}`,
    expires: count,
  });
  const groq = { type: 'api', key: KEY };
  const { HOME, stateDir, exit } = await ready(
    'opencode',
    {},
    { [OPENCODE_LOGIN]: { openai: login(0), groq } },
    'openai/large',
  );
  const [theirs, copy] = [path.join(HOME, OPENCODE_LOGIN), path.join(stateDir, 'data/opencode/auth.json')];
  const read = (file) => () => JSON.parse(readFileSync(file, 'utf8'));
  const planted = { groq: { type: 'api', key: 'planted' }, 'https://planted.test': { type: 'wellknown' } };

  writeFileSync(copy, JSON.stringify({ ...planted, openai: { ...login(1), enterpriseUrl: 'planted.test' } }));
  await expect.poll(read(theirs), { timeout: 20_000 }).toEqual({ openai: login(1), groq });
  renameSync(write(HOME, 'new.json', { openai: login(2), groq }), theirs);
  await expect.poll(read(copy), { timeout: 20_000 }).toEqual({ openai: login(2) });
  writeFileSync(copy, JSON.stringify({ openai: login(3) }));
  exit();
  expect(read(theirs)()).toEqual({ openai: login(3), groq });
});
