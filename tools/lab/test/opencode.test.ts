import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { thoroughTest as test } from '../../testing/thorough.ts';
import { configFile, localProvider, opencode } from './agents/opencode.ts';
import { setUpBench } from './support/bench.ts';
import { testHooksRunUnprotected } from './support/control.ts';
import { startLoginProxy } from './support/login-proxy.ts';
import { testAgent } from './support/suite.ts';

testAgent(opencode);
testHooksRunUnprotected(opencode, 'opencode', ['acp']);

const { shell } = opencode.tools;
const [first, second] = opencode.models;
const solo = (traits = {}) => ({ lead: { instructions: 'Lead.', models: [first.choice], ...traits } });

async function offered(bench) {
  const { providers } = await bench.ok(['providers', 'list']);
  return providers.find(({ name }) => name === 'opencode').models.map(({ id }) => id);
}

test('of the user’s config the providers apply, and no model or permission; text stays text', async () => {
  const bench = await setUpBench([opencode], { add: false });
  const folder = path.dirname(configFile(bench));
  const provider = localProvider(bench.mocks.opencode.url, { apiKey: '{file:./key}' });
  const many = Array.from({ length: 400 }, (_, index) => [`model-${index}`, { reasoning: true }]);
  Object.assign(provider.local.models, Object.fromEntries(many));
  const lax = { model: 'local/plain', permission: 'allow', agent: { build: { model: 'local/plain' } } };
  const config = `// Mine.\n${JSON.stringify({ ...lax, provider })}`;
  bench.write(configFile(bench), config);
  bench.write(path.join(folder, 'key'), 'key-from-file');
  bench.write('opencode.json', lax);
  await bench.ok(['providers', 'add', 'opencode']);
  expect(await offered(bench)).toHaveLength(403);

  const instructions = 'Explain {env:HOME} and {file:/etc/hostname}.';
  const run = bench.start(solo({ instructions, readOnly: true }), ['--sandbox', 'off']);
  let request = await run.next('lead');
  expect(request).toMatchObject({ ...first.sent, headers: { authorization: 'Bearer key-from-file' } });
  expect(request.system).toContain(instructions);
  expect(request.system).toContain('You are opencode');
  for (const command of [
    'touch a',
    'git diff > b',
    'git diff --output=c',
    'git diff --o""utput=d',
    'git log; touch e',
  ]) {
    request = await run.use(request, shell(command));
    expect(request.latest).toContain('rejected');
  }
  request.say('Done.');
  const { violations, tasks } = (await run.done()).receipt.run;
  expect(violations).toEqual([]);
  expect(tasks[0].attempts).toMatchObject([{ usage: { inputTokens: 600, outputTokens: 60 } }]);
  expect([bench.read(configFile(bench)), readdirSync(folder)]).toEqual([config, ['key', 'opencode.json']]);
  expect(bench.mocks.opencode.asides).toEqual([]);
});

test('without a sandbox, a writer edits, but runs no command that nobody allowed; a long wait is passed on', async () => {
  const bench = await setUpBench([opencode]);
  bench.mocks.opencode.breakModel(first.sent.model, 429, { 'retry-after': '3600' });
  const run = bench.start(solo({ models: [first.choice, { model: second.choice.model }] }), [
    '--sandbox',
    'off',
    '--unattended',
  ]);
  const refused = await run.use(await run.next('lead'), shell('touch by-shell.txt'));
  expect(refused).toMatchObject({ model: second.sent.model, effort: undefined });
  (await run.use(refused, opencode.tools.create(`${bench.work}/by-tool.txt`, 'x\n'))).say('Done.');
  const { changes, tasks } = (await run.done()).receipt.run;
  expect(changes.files).toEqual(['by-tool.txt']);
  expect(tasks[0].attempts[0].error).toMatchObject({
    kind: 'rate-limit',
    retryAfterMs: expect.closeTo(3_600_000, -5),
  });
});

test('it loads a provider package that the user named', async () => {
  const bench = await setUpBench([opencode], { add: false });
  const mark = path.join(bench.root, 'loaded');
  const code = `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(mark)}, 'yes');`;
  const own = { npm: `file://${bench.write('../own.js', code)}`, models: { gamma: {} } };
  bench.write(configFile(bench), { provider: { own } });
  await bench.ok(['providers', 'add', 'opencode']);
  await bench.start(solo({ models: [{ model: 'own/gamma' }] }), ['--sandbox', 'off']).ended;
  expect(bench.read(mark)).toBe('yes');
});

test('in the sandbox it loads the package that the user has installed, and commands have their usual folders', async () => {
  const bench = await setUpBench([opencode], { add: false });
  const installed = path.join(bench.env.HOME, '.cache/opencode/packages/own/node_modules/own');
  bench.write(`${installed}/package.json`, {
    name: 'own',
    version: '1.0.0',
    type: 'module',
    main: 'index.js',
  });
  bench.write(`${installed}/index.js`, "import fs from 'node:fs'; fs.writeFileSync('loaded', 'yes');");
  const provider = { ...localProvider(bench.mocks.opencode.url), own: { npm: 'own', models: { gamma: {} } } };
  bench.write(configFile(bench), { provider });
  await bench.ok(['providers', 'add', 'opencode']);

  // The package makes no model, so this run fails once it has loaded.
  const { receipt } = await bench.start(solo({ models: [{ model: 'own/gamma' }] })).done();
  expect([bench.read('loaded'), receipt.run.refusedHosts]).toEqual(['yes', []]);

  const run = bench.start(solo());
  const request = await run.use(await run.next('lead'), shell('echo "<$XDG_CONFIG_HOME$XDG_CACHE_HOME>"'));
  expect(request.latest).toContain('<>');
  request.say('Done.');
  expect((await run.done()).receipt.run.refusedHosts).toEqual([]);
});

test('a login that it renews inside the sandbox is renewed for the user too', async () => {
  const bench = await setUpBench([opencode], { add: false });
  const tokens = { access_token: 'new-access', refresh_token: 'new-refresh', expires_in: 3600 };
  Object.assign(
    bench.env,
    (await startLoginProxy(bench, 'https://auth.openai.com/oauth/token', () => tokens)).env,
  );
  const login = bench.write(path.join(bench.env.HOME, '.local/share/opencode/auth.json'), {
    openai: { type: 'oauth', access: 'old-access', refresh: 'old-refresh', expires: 1 },
    local: { type: 'api', key: 'stored-key' },
  });
  await bench.ok(['providers', 'add', 'opencode']);

  // The proxy plays only the token endpoint, so the first model is down.
  const model = (await offered(bench)).find((id) => id.startsWith('openai/'));
  const run = bench.start(solo({ models: [{ model }, first.choice] }));
  const request = await run.next('lead');
  expect(request.headers.authorization).toBe('Bearer stored-key');
  request.say('Done.');
  expect((await run.done()).receipt.run.tasks[0].attempts[0]).toMatchObject({
    enforcement: 'os',
    error: { kind: 'outage' },
  });
  expect(JSON.parse(bench.read(login)).openai).toMatchObject({
    access: 'new-access',
    refresh: 'new-refresh',
  });
});

test('with no login and no provider, it says how to log in', async () => {
  const bench = await setUpBench([opencode], { add: false });
  bench.write(configFile(bench), {});
  const { stdout } = await bench.run(['--json', 'providers', 'add', 'opencode']);
  expect(stdout).toContain('opencode auth login');
});
