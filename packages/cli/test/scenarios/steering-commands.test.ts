import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMachine, watch, withReceipt } from '../support/farero.ts';
import { askUser, createGate, delegate, scripted } from '../support/team.ts';

/** A run whose root is at work until `release` is called. */
async function heldRun(steps = [{ say: 'Done.' }], before = []) {
  const machine = createMachine();
  const gate = await createGate(machine);
  const owner = machine.run(['--json', ...scripted(machine, { lead: [...before, gate.step, ...steps] })]);
  const release = await gate.reached();
  return { machine, gate, owner, release };
}

test('a question stops the run with exit 6, and answer carries it on', async () => {
  const machine = createMachine();
  const start = scripted(machine, { lead: [...askUser('Which database?'), { say: '{{prompt}}' }] });
  const { exitCode, stdout, stderr } = await machine.run(start, { input: 'Not an answer\n' });
  expect([exitCode, stdout]).toEqual([6, '']);
  expect(stderr).toMatch(/Which database\?.*farero runs answer \w+ q1 TEXT\n$/s);
  expect((await machine.json(['runs', 'wait', 'last'])).receipt).toMatchObject({
    ok: false,
    status: 'pending',
  });

  const answered = await machine.run(['runs', 'answer', 'last', 'q1', 'Postgres']);
  expect(answered).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Postgres') });
  expect((await machine.run(['runs', 'show', 'last'])).stdout).toMatch(
    /Which database\?\n +Answer: Postgres/,
  );
});

test('answer and send exit 0 once a live owner has the text', async () => {
  const [ask, wait] = askUser('Which database?');
  const { machine, owner, release } = await heldRun([wait, { say: '{{prompt}}' }], [ask]);
  expect((await machine.ok(['runs', 'answer', 'last', 'q1', 'Postgres'])).run.status).toBe('running');
  await machine.ok(['runs', 'send', 'last', '--', '--keep it small']);
  await release();
  expect(withReceipt(await owner).receipt.run.report).toMatch(/Postgres.*--keep it small/s);
});

test('a limit pauses the run and names its flag, and resume takes a new one', async () => {
  const machine = createMachine();
  const start = scripted(machine, { lead: [delegate, { wait: 'reports' }, { say: 'Done.' }] });
  const { exitCode, receipt } = await machine.json([...start, '--max-tasks', '1']);
  expect([exitCode, receipt.error.code]).toEqual([6, 'limit']);
  expect(receipt.error.hint).toContain(`farero runs resume ${receipt.run.id} --max-tasks 2`);

  const resumed = await machine.run(['runs', 'resume', 'last', '--max-tasks', '5']);
  expect(resumed).toMatchObject({
    exitCode: 0,
    stdout: 'Done.\n',
    stderr: expect.stringContaining('lead t1 completed'),
  });
});

test('the limits that a hint suggests are round, and above all that is spent', async () => {
  const machine = createMachine();
  const usage = { usage: { inputTokens: 30_000, outputTokens: 1234, cost: 3.21 } };
  const lead = [usage, delegate, { wait: 'reports' }, { say: 'Done.' }];
  const { receipt } = await machine.json([...scripted(machine, { lead }), '--max-cost', '0.07']);
  expect(receipt.error.hint).toMatch(/ --max-cost 10$/);
  const timed = await machine.json(['runs', 'resume', 'last', '--max-cost', '50', '--timeout', '1ms']);
  expect(timed.receipt.error.hint).toMatch(/ --timeout [12]m$/);
});

test('answer offers no question of a task that has ended', async () => {
  const machine = createMachine();
  await machine.json(scripted(machine, { lead: askUser('Which database?') }));
  const hint = async () => (await machine.json(['runs', 'answer', 'last', 'q9', 'x'])).receipt.error.hint;
  expect(await hint()).toBe('Open questions: q1.');
  await machine.ok(['runs', 'cancel', 'last']);
  expect(await hint()).toBe('Open questions: none.');
});

test('a resume of a completed run gives its report, and says that nothing was resumed', async () => {
  const machine = createMachine();
  await machine.ok(scripted(machine, { lead: [{ say: 'All done.' }] }));
  expect(await machine.run(['runs', 'resume', 'last'])).toMatchObject({
    exitCode: 0,
    stdout: 'All done.\n',
    stderr: expect.stringContaining('had ended already, so nothing was resumed'),
  });
});

test('a failure is in plain words, and the log has its code and data', async () => {
  const machine = createMachine();
  const { receipt } = await machine.json(
    scripted(machine, { lead: [{ fail: 'rejected', message: 'No way.' }] }),
  );
  expect(receipt.run.tasks[0].error).toEqual({
    kind: 'rejected',
    message: 'The agent reported an error: No way.',
  });
  expect(JSON.stringify(receipt)).not.toMatch(/32603|errorKind/);
  expect(readFileSync(receipt.run.log, 'utf8')).toMatch(/error -32603: No way\..*errorKind/);
});

test.each([
  ['pause', 'paused', 6],
  ['cancel', 'cancelled', 1],
])('%s exits 0, while the owner and wait exit by the status', async (command, status, exitCode) => {
  const { machine, owner } = await heldRun();
  const waiter = machine.json(['runs', 'wait', 'last']);
  expect((await machine.ok(['runs', command, 'last'])).run.status).toBe(status);
  for (const result of [withReceipt(await owner), await waiter]) {
    expect(result).toMatchObject({ exitCode, receipt: { ok: false, run: { status } } });
  }
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s pauses the run, and exits %i', async (signal, exitCode) => {
  const { machine, owner } = await heldRun();
  owner.kill(signal);
  const receipt = { ok: false, status: 'pending', run: { status: 'paused', reason: { signal } } };
  expect(withReceipt(await owner)).toMatchObject({ exitCode, receipt });
  expect((await machine.json(['runs', 'wait', 'last'])).exitCode).toBe(6);
});

test('a second signal exits at once, and leaves a run that can be resumed', async () => {
  const { machine, owner } = await heldRun();
  // Both are pending when the process goes on, so the second comes before the pause can finish.
  for (const signal of ['SIGSTOP', 'SIGINT', 'SIGTERM', 'SIGCONT']) process.kill(owner.pid, signal);
  const { exitCode, stdout } = await owner;
  expect([130, 143]).toContain(exitCode);
  expect(stdout).toBe('');
  expect(['paused', 'interrupted']).toContain((await machine.ok(['runs', 'show', 'last'])).run.status);
});

test('a run outlives the reader of its stderr', async () => {
  const machine = createMachine();
  const gate = await createGate(machine);
  const owner = machine.run(
    scripted(machine, { lead: [gate.step, delegate, { wait: 'reports' }, { say: 'Done.' }] }),
  );
  await watch(owner.stderr)(/lead t1 started/);
  const release = await gate.reached();
  owner.stderr.destroy();
  await release();
  expect(await owner).toMatchObject({ exitCode: 0, stdout: 'Done.\n' });
});
