import { expect, test } from 'vitest';
import { createMachine, watch } from '../support/farero.ts';
import { createGate, delegate, scripted } from '../support/team.ts';

/** The lead is held in a command. It delegates only after that. */
async function heldRun() {
  const machine = createMachine();
  const gate = await createGate(machine);
  const lead = [gate.step, delegate, { wait: 'reports' }, { say: 'Done.' }];
  const owner = machine.run(scripted(machine, { lead, helper: [{ say: 'Fine.' }] }));
  const release = await gate.reached();
  const follow = (...args) => {
    const child = machine.run(['runs', 'transcript', 'last', '--follow', ...args]);
    return { child, sees: watch(child.stdout) };
  };
  const statuses = async () => {
    const { transcripts } = await machine.ok(['runs', 'transcript', 'last', 't1']);
    return transcripts[0].entries.filter(({ title }) => title?.startsWith('cat')).map(({ status }) => status);
  };
  return { machine, owner, release, follow, statuses };
}

test('it shows a running call, its end and later tasks, and the finished transcript has the call once', async () => {
  const { machine, release, follow, statuses } = await heldRun();
  const [helper, json, text, stopped] = [follow('helper'), follow('--json'), follow(), follow()];
  await Promise.all([json.sees(/"status":"running"/), text.sees(/\(running\)/), stopped.sees(/\(running\)/)]);
  expect(await statuses()).toEqual(['running']);
  stopped.child.kill('SIGINT');
  expect(await stopped.child).toMatchObject({ signal: 'SIGINT', stderr: '' });
  const unknown = await machine.json(['runs', 'transcript', 'last', 'nobody', '--follow']);
  expect([unknown.exitCode, unknown.receipt.error.code]).toEqual([2, 'unknown-task']);

  await release();
  expect((await text.child).stdout).toMatch(
    /gate \(running\).*gate \(completed\).*t2 team\/helper.*Fine\..*Done\./s,
  );
  expect((await helper.child).stdout).toMatch(/^t2 team\/helper\n(?!.*t1 team).*Fine\.\n$/s);
  const { exitCode, stdout } = await json.child;
  const followed = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { transcripts } = await machine.ok(['runs', 'transcript', 'last']);
  const stored = transcripts.flatMap(({ entries, ...task }) =>
    entries.map((entry) => ({ ...task, ...entry })),
  );
  const ended = followed
    .filter(({ status }) => status !== 'running')
    .sort((a, b) => a.task.localeCompare(b.task));
  expect([exitCode, ended]).toEqual([0, stored]);
  expect(await statuses()).toEqual(['completed']);
});

test('it ends when the owner dies, and that call is never running again', async () => {
  const { machine, owner, follow, statuses } = await heldRun();
  const { child, sees } = follow();
  await sees(/\(running\)/);
  owner.kill('SIGKILL');
  expect(await child).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('is interrupted.') });
  expect(await statuses()).toEqual(['unfinished']);
  for (const command of ['show', 'export'])
    expect((await machine.run(['runs', command, 'last'])).stdout).not.toContain('running');

  const resumed = machine.run(['runs', 'resume', 'last']);
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(['unfinished', 'running']);
  await machine.ok(['runs', 'pause', 'last']);
  await resumed;
  expect(await statuses()).not.toContain('running');
  for (const command of ['show', 'export'])
    expect((await machine.run(['runs', command, 'last'])).stdout).not.toContain('running');
});
