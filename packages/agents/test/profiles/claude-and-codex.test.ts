import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { KNOWN_AGENTS } from '../../src/index.ts';
import { agentWith, failureOf, inspect, runTurn } from '../harness.ts';

function write(home, name, text) {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** The fixture agent, under a real agent's profile. */
function playing(profile, handlers, data) {
  const agent = agentWith(handlers, data);
  agent.provider.profile = profile;
  // The profile must not find a folder of whoever runs the tests.
  Object.assign(agent.provider.env, {
    CLAUDE_CONFIG_DIR: '',
    CLAUDE_SECURESTORAGE_CONFIG_DIR: '',
    CODEX_HOME: '',
  });
  return agent;
}

const MINE = 'model_provider = "mine"\n[model_providers.mine]\n';

test.each([
  ['claude', {}, {}, undefined],
  ['claude', { ANTHROPIC_API_KEY: 'dummy' }, {}, /^ANTHROPIC_API_KEY$/],
  ['claude', {}, { '.claude/.credentials.json': '{}' }, /\.credentials\.json$/],
  [
    'claude',
    {},
    { '.claude/settings.json': '{"env":{"ANTHROPIC_AUTH_TOKEN":"dummy"}}' },
    /^ANTHROPIC_AUTH_TOKEN$/,
  ],
  ['claude', {}, { '.claude.json': '{"primaryApiKey":"dummy"}' }, /Console key/],
  ['codex', {}, {}, undefined],
  ['codex', { OPENAI_API_KEY: 'dummy' }, {}, /^OPENAI_API_KEY$/],
  ['codex', { OPENAI_API_KEY: 'dummy' }, { '.codex/auth.json': '{}' }, /auth\.json$/],
  ['codex', {}, { '.codex/config.toml': MINE }, /model provider mine/],
  [
    'codex',
    { OPENAI_API_KEY: 'dummy' },
    { '.codex/config.toml': `${MINE}env_key = "FARERO_NOT_SET"` },
    undefined,
  ],
])('the login of %s with %j and %j is %s', async (name, env, files, login) => {
  const HOME = emptyFolder();
  for (const [file, text] of Object.entries(files)) write(HOME, file, text);
  expect(await KNOWN_AGENTS[name].findLogin({ HOME, ...env })).toEqual(login && expect.stringMatching(login));
});

test.each([
  ['claude', '.claude/settings.json', '{"env": {"ANTHROPIC_API_KEY": secret}}'],
  ['claude', '.claude/settings.json', '{"env": ["secret"]}'],
  ['codex', '.codex/config.toml', 'token = "secret'],
])('a broken file of %s is named, not quoted, and left as it is: %s', async (name, relative, text) => {
  const agent = playing(name);
  const file = write(agent.provider.env.HOME, relative, text);
  const { message } = await failureOf(runTurn(agent));
  expect(message).toContain(`${file} cannot be read`);
  expect([message.includes('secret'), readFileSync(file, 'utf8')]).toEqual([false, text]);
});

test('when a Claude subscription is spent, the failure says when it comes back', async () => {
  const agent = playing('claude', {
    prompt: (_, { send }) => {
      const rate_limit_info = { status: 'rejected', resetsAt: Date.now() / 1000 + 3600 };
      send({
        method: '_claude/sdkMessage',
        params: { message: { type: 'rate_limit_event', rate_limit_info } },
      });
      throw { code: -32603, message: 'Limit.', data: { errorKind: 'rate_limit' } };
    },
  });
  const { kind, retryAfterMs } = await failureOf(runTurn(agent));
  expect([kind, Math.ceil(retryAfterMs / 600_000)]).toEqual(['rate-limit', 6]);
});

test.each([
  [{}, '7200000'],
  [{ BASH_MAX_TIMEOUT_MS: '60000' }, '60000'],
])("with %j, Claude's commands may take %s ms", async (env, longest) => {
  const agent = playing('claude');
  Object.assign(agent.provider.env, env);
  expect((await inspect(agent)).env.BASH_MAX_TIMEOUT_MS).toBe(longest);
});

test.each([
  [{ category: 'limit', actions: [], title: 'Usage limit.' }, 'rate-limit'],
  [{ category: 'limit', actions: ['new_session'], title: 'Context is full.' }, 'context-full'],
  [{ category: 'limit', actions: [], title: 'Your workspace is out of credits.' }, 'spend-limit'],
  [{ category: 'request', actions: [], title: 'Not allowed.' }, 'rejected'],
  [{ category: 'service', actions: [], title: "The 'x' model is not supported here." }, 'unknown-model'],
  [{ category: 'connection', actions: ['retry'], title: 'Lost.' }, 'outage'],
])('a Codex turn that ends normally with %j fails as %s', async (sessionFailure, kind) => {
  const prompt = (_, { data }) => ({ _meta: { jetbrains: { air: data } } });
  expect(await failureOf(runTurn(playing('codex', { prompt }, { sessionFailure })))).toMatchObject({ kind });
});
