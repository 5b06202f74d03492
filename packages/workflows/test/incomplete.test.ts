import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, model, role, text } from './support/plans.ts';

const alone = { type: 'submit', outcome: 'success', alone: text('why') };

function insist(host) {
  for (let round = 0; round < 4; round++) host.end('t1', 'report');
}

test('a root that uses no member is sent back three times, and its report is kept', () => {
  const host = startRun([lead(), role('member')]);
  host.end('t1', 'report');
  for (let round = 0; round < 3; round++) host.end('t1');
  expect(host.state.ending).toMatchObject({ outcome: 'failed', reason: { code: 'incomplete' } });
  expect(host.last('task.completed').report).toEqual(text('report'));
});

test('a reason excuses working alone, but not a failed or a required role', () => {
  const outcomeOf = (roles, prepare) => {
    const host = startRun([lead(), role('member')], {}, { requirements: { roles, checks: [] } });
    prepare?.(host);
    host.from('t1', alone);
    while (!host.state.ending) host.end('t1', 'report');
    return host.state.ending.reason?.message ?? host.state.ending.outcome;
  };
  const fail = (host) => host.fail(host.delegate('t1', 'member').task, 'crashed');
  expect(outcomeOf([])).toBe('completed');
  expect(outcomeOf(['team/member'])).toMatch(/incomplete: no report from team\/member\.$/);
  expect(outcomeOf([], fail)).toMatch(/incomplete: team\/member failed in t2\.$/);
});

test('a later task mends a failure by reporting, and not by being cancelled', () => {
  const host = startRun([lead(), role('member')]);
  host.fail(host.delegate('t1', 'member').task, 'crashed');
  host.from('t1', { type: 'cancelTask', child: host.delegate('t1', 'member').task });
  host.end('t1');
  host.end('t1', 'report');
  expect(host.last('requirement.missed').miss.failed).toMatchObject([{ task: 't2' }]);
  host.end(host.delegate('t1', 'member').task, 'report');
  host.end('t1');
  host.end('t1', 'report');
  expect(host.state.ending.outcome).toBe('completed');
});

test("one maker's report does not stand in for another's in a fanout role", () => {
  const panel = role('panel', { fanout: 'per-vendor', models: [model('acme-a'), model('zeta-a')] });
  const host = startRun([lead(), panel]);
  host.fail(host.delegate('t1', 'panel', 'job', { maker: 'acme' }).task, 'crashed');
  host.end(host.delegate('t1', 'panel', 'job', { maker: 'zeta' }).task, 'report');
  host.end('t1');
  insist(host);
  expect(host.state.ending.reason.code).toBe('incomplete');
});

test.each([
  { second: { message: text('report') }, ending: 'completed' },
  { second: { message: text('finding '.repeat(50)), unfinished: true }, ending: 'completed' },
  { second: { message: text('I will look.'), unfinished: true }, ending: 'empty-report' },
  { second: {}, ending: 'empty-report' },
])('a turn that stops in its work is asked once, and then ends as $ending', ({ second, ending }) => {
  const host = startRun([lead()]);
  host.from('t1', { type: 'turnEnded', message: text('I will look.'), unfinished: true });
  expect(host.turns.get('t1')).toMatchObject({
    notes: [{ reportRequested: true }],
    draft: undefined,
  });
  host.from('t1', { type: 'turnEnded', ...second });
  expect(host.state.ending.reason?.code ?? host.state.ending.outcome).toBe(ending);
});

test('a turn that ends on a delegation is not asked for a report', () => {
  const host = startRun([lead(), role('member')]);
  host.delegate('t1', 'member');
  host.from('t1', { type: 'turnEnded', unfinished: true });
  expect([...host.turns.keys()]).toEqual(['t2']);
});

const LONG = 'Safe to merge. '.repeat(20);

test('a report from before a delegation neither stands nor is kept as a draft', () => {
  const host = startRun([lead(), role('member')]);
  host.end('t1', LONG);
  expect(host.turns.get('t1').draft).toEqual(text(LONG));
  host.delegate('t1', 'member');
  host.end('t1');
  host.end('t2', 'A critical bug.');
  expect(host.turns.get('t1').draft).toBeUndefined();
  host.end('t1');
  expect(host.turns.get('t1').notes).toEqual([{ reportRequested: true }]);
});

test("a report that crosses with the person's message is the next turn's draft", () => {
  const host = startRun([lead()]);
  host.send({ type: 'send', text: text('Thanks.') });
  host.end('t1', LONG);
  expect(host.turns.get('t1').draft).toEqual(text(LONG));
});

test('an agent cannot cancel a task that waits for a model, nor its parent', () => {
  const host = startRun([lead(), role('middle', { delegation: true }), role('member')]);
  host.delegate('t1', 'middle');
  host.fail(host.delegate('t2', 'member').task, 'auth');
  for (const [parent, child] of [
    ['t1', 't2'],
    ['t2', 't3'],
  ])
    expect(host.from(parent, { type: 'cancelTask', child }).refusal.code).toBe('task-blocked');
});
