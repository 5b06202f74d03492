import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect } from 'vitest';
import { thoroughTest as test } from '../../testing/thorough.ts';
import { claude } from './agents/claude.ts';
import { codex, configFile as codexConfig, QUIET } from './agents/codex.ts';
import { gemini } from './agents/gemini.ts';
import { configFile as opencodeConfig, localProvider, opencode } from './agents/opencode.ts';
import { setUpBench } from './support/bench.ts';
import { sendJson } from './support/mock-model.ts';
import { foundIn, NOTHING, plantSearch, secretsKept } from './support/search.ts';

const [KEY, HEADER] = ['canary-key-0', 'canary-header-0'];
const inHome = ({ env }, name) => path.join(env.HOME, name);

/** Each agent with a key and a secret header in the user's files. `write` returns the variables to export. */
const CONFIGURED = [
  {
    agent: claude,
    sent: { 'x-api-key': KEY },
    write(url, machine) {
      const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_CUSTOM_HEADERS: `X-Gateway-Key: ${HEADER}` };
      machine.write(inHome(machine, '.claude/settings.json'), { env, apiKeyHelper: `echo ${KEY}` });
    },
  },
  {
    agent: codex,
    sent: { authorization: `Bearer ${KEY}` },
    write(url, machine) {
      const secrets = { experimental_bearer_token: KEY, http_headers: { 'X-Gateway-Key': HEADER } };
      const mock = { name: 'Mock', base_url: `${url}/v1`, ...secrets };
      machine.write(
        codexConfig(machine),
        stringify({ model_provider: 'mock', ...QUIET, model_providers: { mock } }),
      );
    },
  },
  {
    agent: gemini,
    sent: { 'x-goog-api-key': KEY },
    write(url, machine) {
      machine.write(inHome(machine, '.gemini/.env'), `GEMINI_API_KEY=${KEY}\n`);
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_CUSTOM_HEADERS: `X-Gateway-Key: ${HEADER}` };
    },
  },
  {
    agent: opencode,
    sent: { authorization: `Bearer ${KEY}` },
    write(url, machine) {
      machine.write(inHome(machine, 'header'), HEADER);
      const options = { apiKey: KEY, headers: { 'X-Gateway-Key': '{file:~/header}' } };
      machine.write(opencodeConfig(machine), { provider: localProvider(url, options) });
    },
  },
];

test.each(CONFIGURED)(
  '$agent.name finds the secrets of its settings only without a sandbox, and a killed engine leaves none',
  async ({ agent, sent, write }) => {
    const pointAt = (url, machine) => ({
      quiet: agent.pointAt(url, machine).quiet,
      shell: write(url, machine),
    });
    const bench = await setUpBench([{ ...agent, pointAt }]);
    const search = plantSearch(bench);

    async function searchAndKill(command, args) {
      const run = bench.start({ lead: { instructions: 'Lead.', models: [agent.models[0].choice] } }, args);
      const request = await run.use(await run.next('lead'), agent.tools.shell(command));
      expect(request.headers).toMatchObject({ ...sent, 'x-gateway-key': HEADER });
      run.kill('SIGKILL');
      await run.ended;
      // Another process removes them, and nothing is left to say when it is done.
      await expect.poll(() => secretsKept(bench), { timeout: 30_000 }).toBe('');
      return foundIn(request.latest);
    }

    const found = await searchAndKill(search.outside, ['--sandbox', 'off', '--allow-all']);
    expect(Object.values(found).flat()).toEqual(expect.arrayContaining(['key', 'header']));
    expect(await searchAndKill(search.inSandbox, [])).toEqual(NOTHING);
  },
);

test("Codex's query parameters reach the model the same with and without a sandbox", async () => {
  const pointAt = (url, machine) => {
    const query_params = { 'api-version': '2025-04-01', key: `${KEY}+a/b=%3D c` };
    const mock = { name: 'Mock', base_url: `${url}/v1`, query_params };
    machine.write(
      codexConfig(machine),
      stringify({ model_provider: 'mock', ...QUIET, model_providers: { mock } }),
    );
    return { shell: {}, quiet: {} };
  };
  const bench = await setUpBench([{ ...codex, pointAt }]);
  const search = plantSearch(bench);
  async function runSearch(command, args) {
    const run = bench.start({ lead: { instructions: 'Lead.', models: [codex.models[0].choice] } }, args);
    const request = await run.use(await run.next('lead'), codex.tools.shell(command));
    request.say('Done.');
    await run.done();
    const query = Object.fromEntries(new URL(request.url, 'http://localhost').searchParams);
    return { query, found: foundIn(request.latest) };
  }

  const outside = await runSearch(search.outside, ['--sandbox', 'off', '--allow-all']);
  expect(outside.query.key).toContain(KEY);
  expect(Object.values(outside.found).flat()).toContain('key');
  expect(await runSearch(search.inSandbox, [])).toEqual({ query: outside.query, found: NOTHING });
});

test("Codex's token command runs outside the sandbox", async () => {
  const pointAt = (url, machine) => {
    const auth = { command: 'cat', args: [machine.write(inHome(machine, 'token'), `${KEY}\n`)] };
    const mock = { name: 'Mock', base_url: `${url}/v1`, auth };
    machine.write(codexConfig(machine), stringify({ model_provider: 'mock', model_providers: { mock } }));
    return { shell: {}, quiet: {} };
  };
  const bench = await setUpBench([{ ...codex, pointAt }]);
  const run = bench.start({ lead: { instructions: 'Lead.', models: [codex.models[0].choice] } });
  const request = await run.next('lead');
  expect(request.headers.authorization).toBe(`Bearer ${KEY}`);
  request.say(`It is ${KEY}.`);
  expect((await run.done()).receipt.run.report).toBe('It is [auth.command].');
});

test.each([
  ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL', {}],
  ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_BASE_URL', {}],
  ['ANTHROPIC_FOUNDRY_API_KEY', 'ANTHROPIC_FOUNDRY_BASE_URL', { CLAUDE_CODE_USE_FOUNDRY: '1' }],
  ['AWS_BEARER_TOKEN_BEDROCK', 'ANTHROPIC_BEDROCK_BASE_URL', { CLAUDE_CODE_USE_BEDROCK: '1' }],
])("Claude's %s arrives through the relay", async (name, base, more) => {
  const pointAt = (url) => ({ shell: { [name]: KEY, [base]: url, ...more }, quiet: {} });
  // Bedrock has its own paths and its own kind of stream, so only the request is looked at.
  const read = ({ url, body }) => (/messages|invoke/.test(url) && body?.tools?.length ? {} : undefined);
  // Claude tries each of a cloud's models before it accepts it.
  const message = {
    type: 'message',
    role: 'assistant',
    content: [],
    usage: { input_tokens: 1, output_tokens: 1 },
  };
  const aside = (_, response) => sendJson(response, 200, message);
  const bench = await setUpBench([{ ...claude, pointAt, wire: { read, aside } }]);
  const { providers } = await bench.ok(['providers', 'list']);
  const { id } = providers.find(({ name }) => name === 'claude').models.find(({ id }) => /sonnet/.test(id));
  const run = bench.start({ lead: { instructions: 'Lead.', models: [{ model: id }] } });
  const headers = JSON.stringify((await run.next('lead')).headers);
  expect([headers.includes(KEY), headers.includes('stand-in')]).toEqual([true, false]);
  await bench.ok(['runs', 'cancel', 'last']);
  expect((await run.done()).receipt.run.refusedHosts).toEqual([]);
  // A loaded session must offer the same model.
  await bench.drive(['runs', 'continue', 'last', 'Now go on.']).next('lead');
});
