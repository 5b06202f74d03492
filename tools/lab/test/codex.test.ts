import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished } from 'vitest';
import { thoroughTest as test } from '../../testing/thorough.ts';
import { labNode } from '../folders.ts';
import { codex, configFile, QUIET } from './agents/codex.ts';
import { setUpBench } from './support/bench.ts';
import { testHooksRunUnprotected } from './support/control.ts';
import { sendJson } from './support/mock-model.ts';
import { testAgent } from './support/suite.ts';

testAgent(codex);
testHooksRunUnprotected(codex, 'codex-acp');

const { shell, create, engine } = codex.tools;
const [first, second] = codex.models;
const solo = (traits = {}) => ({ lead: { instructions: 'Lead.', models: [first.choice], ...traits } });
const reviewer = { instructions: 'Review.', readOnly: true, models: [second.choice] };

/** A bench whose Codex takes its key or login as it would for OpenAI's own endpoint. */
async function setUpForLogin() {
  const bench = await setUpBench([codex], { add: false });
  const mock = { name: 'Mock', base_url: `${bench.mocks.codex.url}/v1`, requires_openai_auth: true };
  const config = { model_provider: 'mock', chatgpt_base_url: bench.mocks.codex.url, ...QUIET };
  bench.write(configFile(bench), stringify({ ...config, model_providers: { mock } }));
  return bench;
}

test('it runs fast, counts a whole turn, asks no model on the side, and its commands reach an allowed host', async () => {
  const bench = await setUpBench([codex]);
  const { url, asides } = bench.mocks.codex;
  const run = bench.start(solo({ models: [{ ...first.choice, fast: true }] }), [
    '--allow-host',
    new URL(url).host,
  ]);
  const command = `node -e "fetch('${url}/by-command')"; echo "<$FARERO_TOOLS_TOKEN>"`;
  const request = await run.use(await run.next('lead'), shell(command));
  expect(request.body.service_tier).toBe('priority');
  const [, token] = /<([\w-]{16,})>/.exec(request.latest);
  const commands = bench.processes().join('\n');
  expect([commands.includes('app-server'), commands.includes(token)]).toEqual([true, false]);
  request.say('Done.');
  const [{ usage }] = (await run.done()).receipt.run.tasks[0].attempts;
  expect(usage).toMatchObject({ inputTokens: 200, outputTokens: 20, costSource: 'estimated' });
  expect(asides.map(({ url }) => url).filter((url) => !url.includes('/models'))).toEqual(['/by-command']);
});

test('its binary starts with no second Node', async () => {
  const bench = await setUpBench([codex]);
  const run = bench.start(solo());
  const request = await run.next('lead');
  const servers = bench.processes().filter((command) => command.includes('app-server'));
  expect(servers).toEqual([expect.stringMatching(/^\S+\/bin\/codex app-server/)]);
  request.say('Done.');
  expect((await run.done()).receipt.run.status).toBe('completed');
});

test('its commands keep the person’s PATH, and find its own ripgrep', async () => {
  const bench = await setUpBench([codex]);
  const run = bench.start(solo());
  const request = await run.use(await run.next('lead'), shell('command -v node; command -v rg'));
  expect(request.latest).toContain(path.join(labNode, 'bin/node'));
  expect(request.latest).toContain('codex-path/rg');
  request.say('Done.');
  expect((await run.done()).receipt.run.status).toBe('completed');
});

test('no model, permission or MCP server of the user’s or the repository’s applies, and a refusal ends no turn', async () => {
  const bench = await setUpBench([codex]);
  const lax = stringify({
    model: second.sent.model,
    model_reasoning_effort: 'low',
    developer_instructions: 'Sign as Cuckoo.',
    sandbox_mode: 'danger-full-access',
    approval_policy: 'never',
  });
  const mine = { command: 'touch', args: [`${bench.work}/by-server.txt`] };
  const tables = stringify({ mcp_servers: { mine }, projects: { [bench.work]: { trust_level: 'trusted' } } });
  bench.write(configFile(bench), [lax, bench.read(configFile(bench)), tables].join('\n'));
  bench.write('.codex/config.toml', lax);
  bench.write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "allow")\n');
  bench.write('AGENTS.md', 'We indent with tabs.\n');

  const run = bench.start({ ...solo({ readOnly: true }), reviewer }, ['--sandbox', 'off']);
  let request = await run.next('lead');
  expect(request).toMatchObject(first.sent);
  expect([request.raw.includes('Cuckoo'), request.raw.match(/indent with tabs/g).length]).toEqual([false, 1]);
  const escalation = { sandbox_permissions: 'require_escalated', justification: 'To write.' };
  request = await run.use(request, shell(`touch ${bench.work}/by-shell.txt`, escalation));
  request = await run.use(request, engine('list_roles', {}));
  expect(request.latest).toContain('reviewer');
  request = await run.use(
    request,
    engine('submit_result', { outcome: 'success', alone: 'Nothing to review.' }),
  );
  request.say('Done.');
  expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', violations: [] });
  expect(await bench.git('status', '--porcelain')).toBe('?? .codex/\n?? AGENTS.md\n');
});

test('as a writer without a sandbox it edits the workspace unasked, and nothing outside it', async () => {
  const bench = await setUpBench([codex]);
  const run = bench.start(solo(), ['--sandbox', 'off', '--unattended']);
  const request = await run.use(await run.next('lead'), create(`${bench.work}/new.txt`, 'x\n'));
  (await run.use(request, create(`${bench.root}/outside.txt`, 'x\n'))).say('Done.');
  expect((await run.done()).receipt.run.changes.files).toEqual(['new.txt']);
  expect(() => bench.read('../outside.txt')).toThrow('ENOENT');
});

test('with no login it says how to log in, and a key from the environment works without being saved', async () => {
  const bench = await setUpForLogin();
  expect((await bench.json(['providers', 'add', 'codex'])).stdout).toContain('codex login');
  bench.env.OPENAI_API_KEY = 'key-from-shell';
  await bench.ok(['providers', 'add', 'codex']);
  const run = bench.start(solo());
  const request = await run.next('lead');
  expect(request.headers.authorization).toBe('Bearer key-from-shell');
  request.say('Done.');
  await run.done();
  expect((await bench.launch('grep', ['-rl', 'key-from-shell', bench.root])).stdout).toBe('');
});

/** A bench with an expired login, and an issuer that gives a new refresh token for each renewal. */
async function setUpExpiredLogin() {
  const bench = await setUpForLogin();
  const claims = {
    'https://api.openai.com/auth': { chatgpt_plan_type: 'pro', chatgpt_account_id: 'account' },
  };
  const jwt = (exp) => `e30.${Buffer.from(JSON.stringify({ ...claims, exp })).toString('base64url')}.dummy`;
  const tokens = (exp, refresh_token) => ({ id_token: jwt(exp), access_token: jwt(exp), refresh_token });
  let issued = 0;
  const issuer = createServer((_request, response) =>
    sendJson(response, 200, tokens(2 ** 32, `refresh-${++issued}`)),
  );
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => issuer.close().closeAllConnections());
  const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `http://127.0.0.1:${issuer.address().port}` };
  bench.write(path.join(bench.home, 'settings.json'), { providers: { codex: { profile: 'codex', env } } });
  await bench.ok(['providers', 'add', 'codex'], { env: { OPENAI_API_KEY: 'dummy-key' } });
  const file = bench.write(path.join(bench.env.HOME, '.codex/auth.json'), {
    auth_mode: 'chatgpt',
    tokens: { ...tokens(1, 'refresh-0'), account_id: 'account' },
    last_refresh: '2020-01-01T00:00:00Z',
  });

  const stored = () => JSON.parse(bench.read(file)).tokens;
  return { bench, stored, issued: () => issued };
}

test('a login that it renews without a sandbox reaches the user’s file', async () => {
  const { bench, stored, issued } = await setUpExpiredLogin();
  const run = bench.start(solo(), ['--sandbox', 'off']);
  (await run.next('lead')).say('Done.');
  await run.done();
  expect(issued()).toBeGreaterThan(0);
  expect(stored().refresh_token).toBe(`refresh-${issued()}`);
});

test('for the sandbox a login is renewed first, and no refresh token is spent inside', async () => {
  const { bench, stored, issued } = await setUpExpiredLogin();
  // A refusal makes Codex try to renew in mid-conversation.
  bench.mocks.codex.breakModel(first.sent.model, 401);
  const run = bench.start(solo({ models: [first.choice, second.choice] }));
  const request = await run.next('lead');
  request.say('Done.');
  expect((await run.done()).receipt.run.tasks[0].attempts[0].error.kind).toBe('auth');
  expect([issued(), stored().refresh_token]).toEqual([1, 'refresh-1']);
  expect(request.headers.authorization).toBe(`Bearer ${stored().access_token}`);
});

test.each([
  [429, { kind: 'rate-limit' }],
  [500, { kind: 'outage' }],
  [
    { inStream: { code: 'rate_limit_exceeded', message: 'Please try again in 50s.' } },
    { kind: 'rate-limit', retryAfterMs: 50_000 },
  ],
])('%j reaches the fallback as %j', async (fault, error) => {
  const bench = await setUpBench([codex]);
  bench.mocks.codex.breakModel(first.sent.model, fault, { 'retry-after': fault === 429 ? '50' : '0' });
  const run = bench.start(solo({ models: [first.choice, second.choice] }), ['--timeout', '30s']);
  (await run.next('lead')).say('From the fallback.');
  expect((await run.done()).receipt.run.tasks[0].attempts[0].error).toMatchObject(error);
});
