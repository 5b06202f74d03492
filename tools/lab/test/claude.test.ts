import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { thoroughTest as test } from '../../testing/thorough.ts';
import { claude } from './agents/claude.ts';
import { setUpBench } from './support/bench.ts';
import { testHooksRunUnprotected } from './support/control.ts';
import { startLoginProxy } from './support/login-proxy.ts';
import { testAgent } from './support/suite.ts';

testAgent(claude);
testHooksRunUnprotected(claude, 'claude-agent-acp');

const { shell, engine } = claude.tools;
const [first, second] = claude.models;
const solo = (traits = {}) => ({ lead: { instructions: 'Lead.', models: [first.choice], ...traits } });
const reviewer = { instructions: 'Review.', readOnly: true, models: [second.choice] };
const userFile = (bench, name) => path.join(bench.env.HOME, '.claude', name);

test('it runs fast, reports each turn’s cost, asks no model on the side, and shows its token to nobody', async () => {
  const bench = await setUpBench([claude]);
  const run = bench.start(solo({ models: [{ model: 'opus', fast: true }] }));
  const request = await run.use(await run.next('lead'), shell('echo "<$FARERO_TOOLS_TOKEN>"'));
  expect(request.body.speed).toBe('fast');
  const [, token] = /<([\w-]{16,})>/.exec(request.latest);
  const commands = bench.processes().join('\n');
  expect([commands.includes('--mcp-config'), commands.includes(token)]).toEqual([true, false]);
  request.say('Done.');
  const [{ usage }] = (await run.done()).receipt.run.tasks[0].attempts;
  expect(usage).toMatchObject({ inputTokens: 200, outputTokens: 20, costSource: 'reported' });
  expect(usage.cost).toBeGreaterThan(0);
  expect(bench.mocks.claude.asides.filter(({ body }) => body?.max_tokens > 1)).toEqual([]);
});

test('its adapter starts from a compile cache that a writer cannot change', async () => {
  const bench = await setUpBench([claude]);
  const run = bench.start(solo());
  const command = [
    'touch "$NODE_COMPILE_CACHE/planted"',
    'NODE_DEBUG_NATIVE=COMPILE_CACHE claude-agent-acp --version 2>&1 | grep -m1 "index.js.* was accepted"',
  ].join('; ');
  const request = await run.use(await run.next('lead'), shell(command));
  expect(request.latest).toMatch(/planted.*Read-only file system.*was accepted/);
  request.say('Done.');
  expect((await run.done()).receipt.run.status).toBe('completed');
});

test('of the user’s settings, the endpoint and key helper apply, and no model, permission or hook', async () => {
  const bench = await setUpBench([claude], { add: false });
  const { ANTHROPIC_BASE_URL } = bench.env;
  const otherModel = { ANTHROPIC_MODEL: 'haiku', ANTHROPIC_DEFAULT_FABLE_MODEL: 'claude-haiku-4-5' };
  Object.assign(bench.env, otherModel, { ANTHROPIC_BASE_URL: undefined, ANTHROPIC_API_KEY: undefined });
  const lax = {
    model: 'haiku',
    effortLevel: 'high',
    permissions: { allow: ['Bash'], defaultMode: 'acceptEdits' },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${bench.work}/by-hook.txt` }] }] },
  };
  const env = { ANTHROPIC_BASE_URL, ...otherModel };
  bench.write(userFile(bench, 'settings.json'), { ...lax, env, apiKeyHelper: 'echo key-from-helper' });
  bench.write('.claude/settings.json', lax);
  await bench.ok(['providers', 'add', 'claude']);

  const run = bench.start({ ...solo({ readOnly: true }), reviewer }, ['--sandbox', 'off']);
  const request = await run.next('lead');
  expect(request).toMatchObject({ ...first.sent, headers: { 'x-api-key': 'key-from-helper' } });
  const refused = await run.use(request, shell(`touch in-clone.txt; touch ${bench.work}/by-shell.txt`));
  const listed = await run.use(refused, engine('list_roles', {}));
  expect(listed.latest).toContain('reviewer');
  (await run.use(listed, engine('submit_result', { outcome: 'success', alone: 'Nothing to review.' }))).say(
    'Done.',
  );
  expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', violations: [] });
  expect(await bench.git('status', '--porcelain')).toBe('?? .claude/\n');
});

/** A stored login that expires at `expiresAt`, and an issuer that is slow and makes a new token each time. */
async function setUpLogin(bench, expiresAt, renewalMs = 6000) {
  const issuer = { count: 0 };
  const proxy = await startLoginProxy(bench, 'https://platform.claude.com/v1/oauth/token', async () => {
    const count = ++issuer.count;
    // The slowness is the case under test, and an agent that waits gives no signal.
    // It is long enough for an agent to start during another's renewal, and for one that is not awaited to be cut.
    await setTimeout(renewalMs);
    return {
      access_token: `access-${count}`,
      refresh_token: `refresh-${count}`,
      expires_in: 28_800,
      scope: 'user:inference',
    };
  });
  bench.env.ANTHROPIC_API_KEY = undefined;
  const claudeAiOauth = {
    accessToken: 'access-0',
    refreshToken: 'refresh-0',
    expiresAt,
    scopes: ['user:inference'],
  };
  const file = bench.write(userFile(bench, '.credentials.json'), { claudeAiOauth });
  return {
    proxy,
    file,
    issued: () => issuer.count,
    stored: () => JSON.parse(bench.read(file)).claudeAiOauth.refreshToken,
  };
}

test.each(['required', 'off'])(
  'two runs at once renew a login once, in the user’s file (sandbox %s)',
  async (mode) => {
    const bench = await setUpBench([claude]);
    // Without a sandbox Claude waits for the other's renewal itself, and may give up after five seconds.
    const { proxy, issued, stored } = await setUpLogin(bench, 1, mode === 'off' ? 3000 : undefined);
    // A proxy may be named in either place.
    if (mode === 'off') bench.write(userFile(bench, 'settings.json'), { env: proxy.env });
    else Object.assign(bench.env, proxy.env);

    const runs = [0, 1].map(() => bench.start(solo({ readOnly: true }), ['--sandbox', mode]));
    const requests = await Promise.all(runs.map((run) => run.next('lead')));
    for (const request of requests) {
      expect([request.headers.authorization, claude.offersEngineTools(request)]).toEqual([
        'Bearer access-1',
        true,
      ]);
      request.say('Done.');
    }
    await Promise.all(runs.map((run) => run.done()));
    expect([issued(), stored(), proxy.plain]).toEqual([1, 'refresh-1', []]);
    expect(await bench.launch('grep', ['-rl', 'refresh-1', bench.home])).toMatchObject({
      exitCode: 1,
      stdout: '',
    });
  },
);

test('a login that falls due in the sandbox is renewed outside it, and the agent takes it up', async () => {
  const bench = await setUpBench([claude]);
  const { proxy, file, issued, stored } = await setUpLogin(bench, Date.now() + 3_600_000);
  Object.assign(bench.env, proxy.env);
  const run = bench.start(solo());
  const request = await run.next('lead');
  expect(request.headers.authorization).toBe('Bearer access-0');

  const { claudeAiOauth } = JSON.parse(bench.read(file));
  bench.write(file, { claudeAiOauth: { ...claudeAiOauth, expiresAt: 1 } });
  const copy = '"$CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json"';
  const later = await run.use(request, shell(`until grep -q access-1 ${copy}; do sleep 0.2; done`));
  expect([later.headers.authorization, issued(), stored()]).toEqual(['Bearer access-1', 1, 'refresh-1']);
  later.say('Done.');
  await run.done();
});

test('a long wait that the server asks for goes to the engine', async () => {
  const bench = await setUpBench([claude]);
  bench.mocks.claude.breakModel(first.sent.model, 429, { 'retry-after': '50' });
  const run = bench.start(solo({ models: [first.choice, second.choice] }), ['--timeout', '30s']);
  (await run.next('lead')).say('From the fallback.');
  const [{ error }] = (await run.done()).receipt.run.tasks[0].attempts;
  expect(error).toMatchObject({ kind: 'rate-limit', retryAfterMs: 50_000 });
});

test('as a writer without a sandbox it edits the workspace unasked', async () => {
  const bench = await setUpBench([claude]);
  const run = bench.start(solo(), ['--sandbox', 'off']);
  (await run.use(await run.next('lead'), claude.tools.create(`${bench.work}/new.txt`, 'x\n'))).say('Done.');
  expect((await run.done()).receipt.run.changes.files).toEqual(['new.txt']);
});
