import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findRevision } from '@farero/store';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { createGate, delegate, scripted } from '../support/team.ts';
import { insertBefore, openHome, upTo } from './support.ts';

const usage = { inputTokens: 10, outputTokens: 5, cost: 0.25 };
const STEPS = {
  lead: [delegate, { wait: 'reports' }, { usage }, { say: 'All good.' }],
  helper: [{ fail: 'auth', model: 'opus' }, { say: 'Fine.' }],
};

/** Each is SQL with the run's id as its parameter, the checks that must then fail, and what they say. */
const EDITS = [
  [
    `UPDATE events SET body = replace(body, '0.25', '0.01') WHERE run = ?`,
    ['journal', 'projections'],
    /Event \d+ does not match its hash/,
  ],
  [
    `UPDATE events SET body = 'null' WHERE run = ? AND seq = 2`,
    ['journal', 'replay'],
    /Event 2 cannot be read/,
  ],
  [`UPDATE events SET body = '{' WHERE run = ? AND seq = 2`, ['journal', 'replay'], /Event 2 cannot be read/],
  [`UPDATE events SET body = '7' WHERE run = ? AND seq = 2`, ['journal', 'replay'], /Event 2 does not match/],
  [
    `UPDATE events SET body = json_set(body, '$.attempt', 9) WHERE run = ? AND body LIKE '%0.25%'`,
    ['journal', 'replay'],
    /Event \d\d cannot be replayed: t1 has no attempt 9/,
  ],
  [`UPDATE events SET type = 'x' WHERE run = ? AND seq = 3`, ['journal'], /Event 3 is filed as x/],
  [`DELETE FROM events WHERE run = ? AND seq = 2`, ['journal', 'replay'], /Event 2 is missing/],
  [
    `DELETE FROM events WHERE run = ? AND type = 'run.completed'`,
    ['journal', 'projections'],
    /completed, but its journal ends/,
  ],
  [`DELETE FROM events WHERE run = ? AND seq > 5`, ['journal', 'projections'], /ends at event 5, but/],
  [`DELETE FROM events WHERE run = ?`, ['journal', 'projections'], /journal is empty/],
  [
    `UPDATE texts SET text = 'All bad.' WHERE run = ? AND text = 'All good.'`,
    ['texts'],
    /report of event \d+ \(task.completed, t1\) does not match/,
  ],
  [`DELETE FROM texts WHERE run = ? AND text = 'Look.'`, ['texts'], /prompt of .* is missing/],
  [`UPDATE texts SET text = replace(text, 'Help.', 'Harm.') WHERE run = ?`, ['plan'], /plan does not match/],
  [`UPDATE runs SET plan = 'x' WHERE id = ?`, ['plan', 'journal'], /plan is missing/],
  [
    `UPDATE runs SET status = 'failed' WHERE id = ?`,
    ['projections'],
    /status of run \w+ is stored as failed, but the journal gives completed/,
  ],
  [`UPDATE runs SET usage = '{}' WHERE id = ?`, ['projections'], /usage of run/],
  [
    `INSERT INTO run_labels SELECT number, 'pr', '7' FROM runs WHERE id = ?`,
    ['projections'],
    /labels of run \w+ .*pr/,
  ],
  [`UPDATE tasks SET report = prompt WHERE run = ? AND id = 't2'`, ['projections'], /report of task t2/],
  [
    `UPDATE tasks SET id = 't9' WHERE run = ? AND id = 't2'`,
    ['projections'],
    /task t2 is missing.*no task t9/,
  ],
  [
    `UPDATE attempts SET usage = replace(usage, '0.25', '0') WHERE run = ?`,
    ['projections'],
    /usage of attempt t1\/1/,
  ],
  [`DELETE FROM attempts WHERE run = ? AND outcome = 'failed'`, ['projections'], /attempt t2\/1 is missing/],
];

const ofType = (type, task, change) => (events) =>
  events.map((event) => (event.type === type && event.task === task ? { ...event, ...change } : event));
const rivals = (plan) => ({
  ...plan,
  roles: plan.roles.map((role, index) => ({ ...role, independentFrom: [plan.roles[1 - index].selector] })),
});
const leadOn = (model) => ({
  plan: (plan) => rivals({ ...plan, roles: plan.roles.with(0, { ...plan.roles[0], models: [model] }) }),
  events: (events) =>
    ofType('attempt.connected', 't1', { confirmedModel: 'claude-haiku-4-5' })(
      ofType('attempt.started', 't1', { model })(events),
    ),
});
const violation = (where, writers) => ({
  events: insertBefore('run.ending', [
    { type: 'violation.recorded', task: 't2', where, writers, files: ['a.js'], count: 1 },
  ]),
});
const model = (name) => ({ provider: 'simulate', model: name, maker: 'anthropic' });
const spent = { type: 'usage.recorded', task: 't1', attempt: 1, usage: { ...usage, costSource: 'reported' } };

/** Records with sound hashes, as a faulty engine would write them. */
const RECORDS = [
  [{ plan: rivals }, [], /1 pair of roles shared no model/],
  [{ events: upTo('turn.ended') }, [], /a run that is running/],
  [{ events: insertBefore('run.ending', Array(1200).fill(spent)) }, [], /1,2\d\d events/],
  [violation('workspace', ['t1']), [], /1 change to the workspace that a writer may have made/],
  [violation('workspace', []), ['access'], /workspace changed while read-only t2 worked: a.js/],
  [violation('clone', []), ['access'], /t2 changed its private clone/],
  [
    { events: ofType('attempt.started', 't1', { model: model('sonnet-9') }) },
    ['access'],
    /not in the chain of team\/lead/,
  ],
  [
    { events: ofType('attempt.connected', 't1', { confirmedModel: 'opus' }) },
    ['access'],
    /asked for sonnet, and went on with opus/,
  ],
  [leadOn(model('haiku')), ['independence'], /team\/helper ran on haiku and team\/lead on haiku/],
  [leadOn(model('auto')), ['independence'], /team\/lead on claude-haiku-4-5/],
  [
    { plan: (plan) => ({ ...rivals(plan), independence: 'maker' }) },
    ['independence'],
    /team\/lead on sonnet/,
  ],
];

test('verify names what is wrong with an edited record, and with one that broke its plan', async () => {
  const machine = createMachine();
  const { run } = await machine.ok(scripted(machine, STEPS));
  const { home, database, runs, sql, copyRun } = openHome(machine);
  async function expectFailures(id, names, words, label) {
    const { verified, checks } = await runs.verify(id);
    const failed = checks.filter(({ status }) => status === 'failed').map(({ name }) => name);
    const said = checks.flatMap(({ detail, problems }) => [detail, ...problems]).join(' ');
    expect
      .soft({ verified, failed, said }, label)
      .toEqual({ verified: names.length === 0, failed: names, said: expect.stringMatching(words) });
  }

  await expectFailures(
    run.id,
    [],
    /1 attempt with writes at level copy; 2 attempts read-only at level copy; no violation/,
  );
  for (const [index, [edit, names, words]] of EDITS.entries()) {
    const id = copyRun(run.id, `edit${index}x`);
    expect(sql(edit, id).changes, edit).toBeGreaterThan(0);
    await expectFailures(id, names, words, edit);
  }
  for (const [index, [changes, names, words]] of RECORDS.entries())
    await expectFailures(copyRun(run.id, `record${index}x`, changes), names, words, `record ${index}`);

  const file = path.join(findRevision(home, database, run.plan.revision).folder, 'plugin.json');
  chmodSync(file, 0o600);
  writeFileSync(file, '{}');
  const { exitCode, stdout, stderr } = await machine.run(['runs', 'verify', run.id]);
  expect(stdout).toMatch(
    /^✓ +journal .*\n✓ +texts .*\n✗ +revisions +1 problem\n +The files of team no longer match/m,
  );
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('does not verify: revisions.')]);
});

test('a live run verifies, and so does one with text that is not valid Unicode', async () => {
  const machine = createMachine();
  const gate = await createGate(machine);
  const owner = machine.run(
    scripted(machine, { lead: [gate.step, { say: 'Half \ud83d, whole 😀, \0 and 한.' }] }),
  );
  const release = await gate.reached();
  expect((await openHome(machine).runs.verify('last')).verified).toBe(true);
  await release();
  expect((await owner).exitCode).toBe(0);
  const { checks } = await machine.ok(['runs', 'verify', 'last']);
  expect(checks.map(({ status }) => status)).toEqual(Array(8).fill('ok'));
});
