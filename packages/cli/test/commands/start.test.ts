import { expect, test } from 'vitest';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { delegate, scripted, writeTeam } from '../support/team.ts';

test('the demo reviews its sample, and ends with the commands to try', async () => {
  const { exitCode, stdout, stderr } = await createMachine().run(['demo']);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('Conflict marker')]);
  expect(stderr).toMatch(/Try next\n {2}farero providers add .*\n {2}farero review .*\n {2}farero build /);
});

test('the demo reviews a repository against --base, and under npm start says npm start', async () => {
  const machine = createMachine();
  await machine.git('init');
  await machine.git('commit', '--allow-empty', '-m', 'First');
  machine.write('notes.txt', `${'<'.repeat(7)} HEAD\n`);
  await machine.git('add', '.');
  await machine.git('commit', '-m', 'Second');
  const env = { npm_lifecycle_event: 'start', npm_package_name: 'farero-workflows' };
  const { stdout, stderr } = await machine.run(['demo', '.', '--base', 'HEAD~1', '--sandbox', 'off'], {
    env,
  });
  expect(stdout).toContain('notes.txt:1');
  expect(stderr).toContain('  npm start -- runs show ');
});

test('a failed setup shows both ends of a long output, and progress does not repeat it', async () => {
  const machine = createMachine();
  await machine.git('init', '--initial-branch=main', '.');
  await machine.git('commit', '--allow-empty', '--message=Begin');
  const setup = 'echo the cause; yes usage | head -n 1000; echo the log; exit 1';
  const { exitCode, stderr } = await machine.run([...scripted(machine, {}), '--worktree', '--setup', setup]);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^error: .*exited with 1\.\nthe cause\n[^]*…[^]*\nthe log\n/m);
  expect(stderr).toContain('(setup-failed): The setup command exited with 1.\n');
});

test('stdout gets the report alone, and stderr plain lines of progress', async () => {
  const machine = createMachine();
  const { exitCode, stdout, stderr } = await machine.run(
    scripted(machine, {
      lead: [delegate, { wait: 'reports' }, { say: 'All good.' }],
      helper: [{ fail: 'outage', model: 'opus' }, { say: 'Fine.' }],
    }),
  );
  expect([exitCode, stdout]).toEqual([0, 'All good.\n']);
  expect(stderr).toMatch(/^Operation op-\w+\nwarning: /);
  expect(stderr).toMatch(
    /helper t2 could not go on with simulate\/opus \(outage\).*\nhelper t2 started on simulate\/haiku\n/,
  );
  expect(stderr).toContain('team/helper reported on simulate/haiku');
  expect(stderr).not.toContain('\x1b');
});

test('a failed run exits 1, with its reason as the error', async () => {
  const machine = createMachine();
  const { exitCode, receipt } = await machine.json(scripted(machine, { lead: [{ fail: 'rejected' }] }));
  const { code, message } = receipt.run.reason;
  expect(exitCode).toBe(1);
  expect(receipt).toMatchObject({
    ok: false,
    status: 'failed',
    error: { code, message },
    run: { status: 'failed' },
  });
});

test('every flag reaches the plan', async () => {
  const machine = createMachine();
  const flags =
    '--max-parallel 2 --max-tasks 9 --max-tokens 500 --max-cost 0.5 --timeout 1h30m --idle-timeout 90s';
  const { plan } = await machine.ok([
    ...['workflows', 'plan', 'team/build', 'With care.', '--from', writeTeam(machine), '--simulate'],
    ...['--allow-all', '--sandbox', 'off', '--model', 'helper=haiku:high', ...flags.split(' ')],
  ]);
  expect(plan).toMatchObject({
    objective: expect.stringMatching(/^Build it\.\s+With care\.$/),
    allowAll: true,
    limits: {
      maxParallel: 2,
      maxTasks: 9,
      maxTokens: 500,
      maxCost: 0.5,
      timeoutMs: 5_400_000,
      idleTimeoutMs: 90_000,
    },
    roles: [{}, { enforcement: 'copy', models: [{ model: 'haiku', effort: 'high' }] }],
  });
});

test('an objective comes whole from a file or from stdin', async () => {
  const machine = createMachine();
  const plan = [
    'workflows',
    'plan',
    'team/build',
    '--from',
    writeTeam(machine),
    '--simulate',
    '--objective-file',
  ];
  const objective = `-"é🙂"\r\n${'x'.repeat(2 ** 21)}`;
  machine.write('goal.md', `\ufeff${objective}`);
  expect((await machine.ok([...plan, 'goal.md'])).plan.objective === objective).toBe(true);
  expect((await machine.ok([...plan, '-'], { input: objective })).plan.objective === objective).toBe(true);
});

test.each([
  ['/dev/zero', 4, 'objective-too-large'],
  ['latin1.txt', 4, 'not-utf8'],
  ['absent.txt', 2, 'unreadable-objective'],
  ['.', 2, 'unreadable-objective'],
])('--objective-file %s exits %i with %s', async (file, exitCode, code) => {
  const machine = createMachine();
  machine.write('latin1.txt', Buffer.from('café', 'latin1'));
  const result = await machine.json([...scripted(machine, {}), '--objective-file', file]);
  expect(result).toMatchObject({ exitCode, receipt: { error: { code } } });
});

test('with no terminal, a missing objective is a usage error', async () => {
  const machine = createMachine();
  const start = scripted(machine, {}, { extension: { workflows: { build: { roles: ['lead'] } } } });
  expect((await machine.json(start, { input: 'Build it.\n' })).exitCode).toBe(2);
  expect((await machine.ok(['runs', 'list'])).runs).toEqual([]);
});

test('a plan for Temporal warns of what its start would be refused for', async () => {
  const machine = createMachine();
  const plan = ['workflows', 'plan', 'change-review/change-review', '--from', EXAMPLE, '--simulate'];
  const { exitCode, stderr } = await machine.run([...plan, '--engine', 'temporal']);
  expect(exitCode).toBe(0);
  expect(stderr).toContain('warning: A start would be refused. Workers clone the workspace');
});
