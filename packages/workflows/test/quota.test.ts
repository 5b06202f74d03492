import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, model, role, text } from './support/plans.ts';

const HOUR = 3_600_000;

/** The root has delegated t2 and t3, and ended its turn. */
function startTeam(limits, models = [model('acme-a')]) {
  const host = startRun([lead(), role('first', { models }), role('second')], limits);
  for (const name of ['first', 'second']) host.delegate('t1', name);
  host.end('t1');
  return host;
}

function finishSecond(host) {
  host.end('t3', 'report');
  host.end('t1');
}

test('the others work on, then the run waits with no agent, and goes on at the reset', () => {
  const host = startTeam({ maxWaitMs: 6 * HOUR, timeoutMs: HOUR });
  const until = host.now + 5 * HOUR;
  host.fail('t2', 'rate-limit', 5 * HOUR);
  expect(host.state.phase).toBe('running');
  finishSecond(host);
  expect(host.last('run.waiting').reason).toEqual({
    code: 'quota',
    message: 'team/first has no model until 1970-01-01 05:17 UTC: rate-limit',
    until,
  });
  expect([host.agents.size, host.deadline]).toEqual([0, until]);

  host.now += HOUR;
  host.resume();
  expect([host.state.phase, host.agents.size, host.deadline]).toEqual(['waiting', 0, until]);
  host.tick();
  host.end('t2', 'report');
  host.end('t1', 'report');
  expect(host.state.ending.outcome).toBe('completed');
});

test.each([
  { kind: 'rate-limit', wait: 7 * HOUR, limits: { maxWaitMs: 6 * HOUR } },
  { kind: 'rate-limit', wait: HOUR, limits: {} },
  { kind: 'rate-limit', wait: 1e300, limits: {} },
  { kind: 'spend-limit', limits: { maxWaitMs: 6 * HOUR } },
  { kind: 'auth', limits: { maxWaitMs: 6 * HOUR } },
])('$kind for $wait ms under $limits pauses, and a resume takes the task up', ({ kind, wait, limits }) => {
  const host = startTeam(limits);
  host.fail('t2', kind, wait);
  finishSecond(host);
  expect(host.last('run.paused').reason.code).toBe('no-model');
  host.resume();
  expect(host.turns.get('t2')).toMatchObject({ attempt: 2, opening: 'recap' });
});

test.each([
  [{}, [true], 'waiting'],
  [{}, [true, undefined], 'waiting'],
  [{}, [true, false], 'paused'],
  [{ maxWaitMs: 0 }, [true], 'paused'],
  [{ maxWaitMs: HOUR }, [true, false], 'waiting'],
])('under %j, after owners that may wait %j, a limit leaves the run %s', (limits, owners, phase) => {
  const host = startRun([lead()], limits);
  for (const mayWait of owners) host.resume({}, [], mayWait);
  host.fail('t1', 'rate-limit', HOUR);
  expect(host.state.phase).toBe(phase);
});

test('a task that one model is unfit for stays open for the other', () => {
  const host = startTeam({}, [model('acme-a'), model('acme-b')]);
  host.fail('t2', 'auth');
  host.fail('t2', 'refusal');
  finishSecond(host);
  expect(host.last('run.paused').reason.message).toBe('team/first has no model left: auth');
});

test('waits add up to the limit until something is achieved', () => {
  const host = startTeam({ maxWaitMs: 4 * HOUR });
  finishSecond(host);
  for (const progressed of [false, false, false, false, true, false, false, false]) {
    host.fail('t2', 'rate-limit', HOUR, { progressed });
    expect(host.state.phase).toBe('waiting');
    host.tick();
  }
  host.fail('t2', 'rate-limit', HOUR);
  expect(host.state.phase).toBe('paused');
});

test('a root that polls for a member with no model is stopped too, and stays so under a new owner', () => {
  const host = startRun([lead(), role('member')], { maxWaitMs: HOUR });
  host.delegate('t1', 'member');
  host.fail('t2', 'rate-limit', HOUR);
  host.send({ type: 'stalled', tasks: ['t1'] });
  expect([host.state.phase, host.agents.size]).toEqual(['waiting', 0]);
  host.resume();
  expect([host.state.phase, host.agents.size]).toEqual(['waiting', 0]);
});

test('a message reaches the root during the wait', () => {
  const host = startTeam({ maxWaitMs: HOUR });
  host.fail('t2', 'rate-limit', HOUR);
  finishSecond(host);
  host.send({ type: 'send', text: text('hello') });
  expect([...host.turns.keys()]).toEqual(['t1']);
});
