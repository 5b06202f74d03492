import path from 'node:path';
import { expect } from 'vitest';
import { thoroughTest as test } from '../../testing/thorough.ts';
import { geminiWithGoogleLogin } from './agents/gemini-google-login.ts';
import { gemini, QUIET_SETTINGS, settingsFile } from './agents/gemini.ts';
import { setUpBench } from './support/bench.ts';
import { testHooksRunUnprotected } from './support/control.ts';
import { startLoginProxy } from './support/login-proxy.ts';
import { sendEvents, sendJson } from './support/mock-model.ts';
import { testAgent } from './support/suite.ts';

testAgent(gemini);
testHooksRunUnprotected(
  {
    ...gemini,
    // Trusted, as it would have to be for an MCP server.
    pointAt(url, machine) {
      const { shell, quiet } = gemini.pointAt(url, machine);
      return { shell, quiet: { ...quiet, GEMINI_CLI_TRUST_WORKSPACE: 'true' } };
    },
  },
  'gemini',
  ['--acp'],
);

const { shell } = gemini.tools;
const [first] = gemini.models;
const solo = (traits = {}) => ({ lead: { instructions: 'Lead.', models: [first.choice], ...traits } });
const userFile = (bench, name) => path.join(bench.env.HOME, '.gemini', name);

test('of the user’s settings the key applies, and no model or permission; text stays text', async () => {
  const bench = await setUpBench([gemini], { add: false });
  Object.assign(bench.env, { GEMINI_API_KEY: undefined, GEMINI_MODEL: 'gemini-2.5-pro' });
  bench.write(userFile(bench, '.env'), 'GEMINI_API_KEY=stored-key\nGEMINI_MODEL=gemini-2.5-pro\n');
  const lax = {
    ...QUIET_SETTINGS,
    model: { name: 'gemini-2.5-pro' },
    tools: { allowed: ['run_shell_command'] },
  };
  const settings = `// Mine.\n${JSON.stringify(lax)}`;
  bench.write(settingsFile(bench), settings);
  bench.write('.gemini/settings.json', lax);
  bench.write('.env', 'GEMINI_API_KEY=key-of-the-repository\n');
  await bench.ok(['providers', 'add', 'gemini']);

  const instructions = 'Ask @settings.json about ${HOME}, $PATH and ```code```, then @./policy.toml';
  const run = bench.start(solo({ instructions, readOnly: true }), ['--sandbox', 'off']);
  let request = await run.next('lead');
  expect(request).toMatchObject({ ...first.sent, headers: { 'x-goog-api-key': 'stored-key' } });
  expect(request.system).toContain(instructions);
  expect(request.system).toContain('Core Mandates');
  for (const command of [
    'touch a',
    'git diff > b',
    'git diff --output=c',
    'git diff --o""utput=d',
    'git log; touch e',
  ]) {
    request = await run.use(request, shell(command));
    expect(request.latest).toContain('canceled');
  }
  request.say('Done.');
  const { violations, tasks } = (await run.done()).receipt.run;
  expect(violations).toEqual([]);
  expect(tasks[0].attempts).toMatchObject([{ usage: { inputTokens: 600, outputTokens: 60 } }]);
  expect([bench.read(settingsFile(bench)), bench.mocks.gemini.asides]).toEqual([settings, []]);
});

test('each model on offer is the one asked, and only once; the retry time is passed on', async () => {
  const bench = await setUpBench([gemini]);
  const { providers } = await bench.ok(['providers', 'list']);
  const ids = providers.find(({ name }) => name === 'gemini').models.map(({ id }) => id);
  const tried = ids.filter((id) => id.startsWith('gemini'));
  expect([tried.length > 3, ids.includes('auto')]).toEqual([true, false]);
  for (const id of tried.slice(0, -1)) bench.mocks.gemini.breakModel(id, 429);
  const run = bench.start(solo({ models: tried.map((model) => ({ model })) }));
  (await run.next('lead')).say('Done.');
  const [{ error }] = (await run.done()).receipt.run.tasks[0].attempts;
  expect(bench.mocks.gemini.seen.map(({ model }) => model)).toEqual(tried);
  expect(error).toMatchObject({ kind: 'rate-limit', retryAfterMs: 25_500 });
});

async function logInWithGoogle(agent) {
  const bench = await setUpBench([agent], { add: false });
  const proxy = await startLoginProxy(bench, 'https://oauth2.googleapis.com/tokeninfo', () => ({
    expires_in: 3600,
    scope: '',
  }));
  Object.assign(bench.env, proxy.env);
  bench.write(settingsFile(bench), {
    ...QUIET_SETTINGS,
    security: { auth: { selectedType: 'oauth-personal' } },
  });
  const login = { access_token: 'stored-token', refresh_token: 'dummy', expiry_date: Date.now() + 3_600_000 };
  bench.write(userFile(bench, 'oauth_creds.json'), login);
  return bench;
}

test('a personal Google login, which Google no longer serves, is told to use a key', async () => {
  const reasonMessage = 'This client is no longer supported for Gemini Code Assist for individuals.';
  const ineligibleTiers = [{ tierId: 'free-tier', reasonCode: 'UNSUPPORTED_CLIENT', reasonMessage }];
  const allowedTiers = [{ id: 'standard-tier', isDefault: true, userDefinedCloudaicompanionProject: true }];
  const aside = ({ url }, response) =>
    sendJson(
      response,
      200,
      url.endsWith(':loadCodeAssist') ? { ineligibleTiers, allowedTiers } : { done: true },
    );
  const bench = await logInWithGoogle({
    ...geminiWithGoogleLogin,
    wire: { ...geminiWithGoogleLogin.wire, aside },
  });
  expect((await bench.json(['providers', 'add', 'gemini'])).receipt.error).toMatchObject({
    code: 'provider-login',
    message: expect.stringContaining(reasonMessage),
    hint: expect.stringMatching(
      /^Export GEMINI_API_KEY.*only with a Code Assist Standard or Enterprise licence/,
    ),
  });
});

test('it uses a stored Google login inside the sandbox', async () => {
  const bench = await logInWithGoogle(geminiWithGoogleLogin);
  await bench.ok(['providers', 'add', 'gemini']);

  const run = bench.start(solo({ models: [{ model: 'gemini-2.5-pro' }] }));
  const request = await run.next('lead');
  expect(request.headers.authorization).toBe('Bearer stored-token');
  // This login has a client of its own, whose finish reasons must be seen too.
  const candidates = [
    { content: { role: 'model', parts: [{ text: 'First,' }] }, finishReason: 'MALFORMED_FUNCTION_CALL' },
  ];
  request.respond((response) => sendEvents(response, [[undefined, { response: { candidates } }]]));
  (await run.next('lead')).say('Done.');
  expect((await run.done()).receipt.run.tasks[0].attempts).toMatchObject([
    { enforcement: 'os', error: { kind: 'outage' } },
    { enforcement: 'os' },
  ]);
});

test.each(['gemini-api-key', 'oauth-personal'])(
  'with no login for %s, it says how to log in',
  async (selectedType) => {
    const bench = await setUpBench([gemini], { add: false });
    bench.env.GEMINI_API_KEY = undefined;
    bench.write(settingsFile(bench), { ...QUIET_SETTINGS, security: { auth: { selectedType } } });
    const { stdout } = await bench.run(['--json', 'providers', 'add', 'gemini']);
    expect(stdout).toContain('Export GEMINI_API_KEY');
  },
);
