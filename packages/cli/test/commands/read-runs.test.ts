import { expect, test } from 'vitest';
import { createMachine, watch } from '../support/farero.ts';
import { createGate, delegate, scripted } from '../support/team.ts';
import { onTerminal, terminalTest } from '../support/terminal.ts';

const WITH_FALLBACK = {
  lead: [delegate, { wait: 'reports' }, { say: 'All good.' }],
  helper: [{ fail: 'outage', model: 'opus' }, { run: ['echo', 'hello'] }, { say: 'Fine.' }],
};

test('show, events and transcript tell the story of a run', async () => {
  const machine = createMachine();
  const { run } = await machine.ok(scripted(machine, WITH_FALLBACK));
  const printed = async (...args) => (await machine.run(['runs', ...args])).stdout;

  expect((await machine.ok(['runs', 'show', run.id.slice(0, 4)])).run).toEqual(run);
  const shown = await printed('show', 'last');
  for (const part of [`Run ${run.id} completed`, run.plan.revision, 'depth=2', 'team/build', 'Build it.']) {
    expect(shown).toContain(part);
  }
  expect(shown).toMatch(/team\/helper +read-only, level copy +simulate\/opus → simulate\/haiku/);
  expect(shown).toMatch(
    /└─ ✓ helper t2 .*\n +attempt 1 +failed +simulate\/opus outage.*\n +attempt 2 +completed/,
  );
  expect(shown).toMatch(/Summary\n.*fell back.*Report\n {2}All good\.\n$/s);

  const { events } = await machine.ok(['runs', 'events', 'last']);
  expect([events[0].type, events.at(-1).type]).toEqual(['run.started', 'run.completed']);
  expect((await printed('events', 'last')).trimEnd().split('\n')).toHaveLength(events.length);

  expect((await machine.ok(['runs', 'transcript', 'last'])).transcripts).toMatchObject([
    { task: 't1' },
    { task: 't2' },
  ]);
  expect(await printed('transcript', 'last', 'helper')).toMatch(
    /^t2 team\/helper\n.*tool echo hello.*attempt 2.*Fine\./s,
  );
});

test('list filters runs, and reading a failed run exits 0', async () => {
  const machine = createMachine();
  const passed = (await machine.ok(scripted(machine, { lead: [{ say: 'Done.' }] }))).run.id;
  const failed = (await machine.json(scripted(machine, { lead: [{ fail: 'rejected' }] }))).receipt.run.id;
  const ids = async (...flags) => (await machine.ok(['runs', 'list', ...flags])).runs.map(({ id }) => id);

  expect(await ids('--workflow', 'team/build')).toEqual([failed, passed]);
  expect(await ids('--workflow', 'other')).toEqual([]);
  expect(await ids('--status', 'completed')).toEqual([passed]);
  expect(await ids('--limit', '1')).toEqual([failed]);
  expect((await machine.run(['runs', 'list'])).stdout).toMatch(
    new RegExp(`^${failed} +failed +team/build`, 'm'),
  );
  expect((await machine.ok(['runs', 'show', failed])).run.status).toBe('failed');
});

terminalTest(
  'in a window of 80 columns, the list still shows the words, the cost and the verdict',
  async () => {
    const machine = createMachine();
    const lead = [
      { usage: { inputTokens: 1, outputTokens: 1, cost: 0.5 } },
      { call: 'submit_result', arguments: { outcome: 'failure' } },
      { say: 'It is wrong.' },
    ];
    const { run } = (await machine.json([...scripted(machine, { lead }), 'Mind the cache.'])).receipt;
    const { text } = await onTerminal(machine, ['runs', 'list', '--workflow', 'build'], {
      columns: 80,
    }).ended();
    expect(text).toMatch(
      new RegExp(`^${run.id} +Mind the cache.\nfailed +\\$0.50 · .*\n +verdict: failure · Simulated\n$`),
    );
    expect((await machine.run(['runs', 'list'])).stdout).toContain(
      'Mind the cache. · Simulated · verdict: failure',
    );
  },
);

test('--follow prints one event a line until the run ends', async () => {
  const machine = createMachine();
  const gate = await createGate(machine);
  const owner = machine.run(scripted(machine, { lead: [gate.step, { say: 'Done.' }] }));
  const release = await gate.reached();
  const follower = machine.run(['runs', 'events', 'last', '--follow', '--json']);
  await watch(follower.stdout)(/turn\.started/);
  await release();

  const [{ exitCode, stdout }] = await Promise.all([follower, owner]);
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(exitCode).toBe(0);
  expect(events).toEqual((await machine.ok(['runs', 'events', 'last'])).events);
});
