import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { follow, initialState, replay } from '../src/index.ts';
import { Host } from './support/host.ts';
import { Oracle } from './support/oracle.ts';
import { throughJson } from './support/plans.ts';
import { FAILURE_KINDS, play } from './support/play.ts';
import { scenario } from './support/scenarios.ts';
import { mayDelegate, roleIn } from './support/team-rules.ts';

const CASES = [
  ...['role', 'slot', 'write turn'].map((need) => `queued for its ${need} alone`),
  ...['passed a blocked task', "wrote under an ancestor's write turn", 'shared a role', 'fanned out'],
  ...['over the limit after a last child ended', 'a member delegated', 'cancelled a descendant'],
  ...['repeated an open delegation', 'repeated a finished delegation', 'continued a conversation'],
  ...['a cut turn held a report', 'listed a new report', 'news arrived in mid-turn', 'empty report'],
  ...['fell back', 'retried a model', 'no model left', 'failed by verdict'],
  ...['wrote beside another writer', 'used a permission', 'ran out of rounds', 'stalled'],
  ...['passed the checks', 'failed a check', 'repeated the checks'],
  ...['failed', 'roles', 'members', 'result'].map((kind) => `missed ${kind}`),
  ...['completed after a failure', 'completed alone', 'asked for a report'],
  ...['waited for a quota', 'paused for a quota', 'went on by itself', 'worked beside a task with no model'],
  ...FAILURE_KINDS.map((kind) => `failed with ${kind}`),
  ...['maxTasks', 'maxTokens', 'maxCost', 'timeoutMs', 'idleTimeoutMs', 'no-model', 'signal'].map(
    (reason) => `paused by ${reason}`,
  ),
  ...['running', 'waiting', 'paused', 'ending'].map((status) => `resumed while ${status}`),
  ...['run.completed', 'run.failed', 'run.cancelled'],
];

/** Plays `numRuns` scenarios. `watch` may hook into the host, and return a check for when the run has ended. */
function forAllRuns({ seed, numRuns }, watch) {
  const property = fc.property(scenario, (given) => {
    const host = new Host(given.plan);
    const atEnd = watch(host);
    play(host, given);
    atEnd?.();
  });
  fc.assert(property, { seed, numRuns });
}

test('a run always ends, and while running has an open turn or a deadline ahead', () => {
  forAllRuns({ seed: 1, numRuns: 400 }, (host) => {
    host.onDecision = ({ state, deadline, effects }) => {
      for (const { turn } of effects) assert(turn === undefined || host.turns.get(turn.task) === turn);
      if (state.phase === 'running') assert(host.turns.size > 0 || host.checking || deadline !== undefined);
      else assert(host.turns.size === 0 && deadline === state.wakeAt);
      assert(deadline === undefined || deadline > host.now);
      if (state.phase !== 'running' && (state.phase !== 'waiting' || deadline))
        assert.equal(host.agents.size, 0);
      assert.equal(host.finishing, state.phase === 'ending');
    };
  });
});

test('no journal breaks a rule for tasks', () => {
  const runsReaching = Object.fromEntries(CASES.map((name) => [name, 0]));
  forAllRuns({ seed: 2, numRuns: 700 }, (host) => {
    const oracle = new Oracle(host.plan);
    host.onDecision = ({ events }) => oracle.read(events, host.now);
    return () => oracle.reached.forEach((name) => runsReaching[name]++);
  });
  expect(CASES.filter((name) => runsReaching[name] < 10)).toEqual([]);
});

test('a delegation is granted exactly when the template allows it, and a late input changes no task', () => {
  const seen = { granted: 0, refused: 0, late: 0 };
  forAllRuns({ seed: 3, numRuns: 200 }, (host) => {
    let before = new Map();
    host.onDecision = ({ reply, events }, input) => {
      const turn = before.get(input.task);
      before = new Map(host.turns);
      if (input.attempt === undefined) return;
      if (turn?.attempt !== input.attempt) {
        seen.late++;
        assert.equal(reply.refusal.code, 'turn-over');
        assert(
          !events.some(({ type }) => /^(turn.ended|attempt.failed|question|reports|task.created)/.test(type)),
        );
      } else if (input.type === 'delegate' && !input.continues && reply.refusal?.code !== 'limit') {
        const to = roleIn(host.plan, input.role) ?? roleIn(host.plan, `team/${input.role}`);
        const hasChain = !input.maker || (to?.fanout && to.models.some(({ maker }) => maker === input.maker));
        const allowed = Boolean(mayDelegate(host.plan, turn.role, to?.selector) && hasChain);
        seen[allowed ? 'granted' : 'refused']++;
        assert.deepEqual([reply.task !== undefined, reply.refusal === undefined], [allowed, allowed]);
        if (allowed)
          assert.equal(host.childrenOf(input.task).find((it) => it.task === reply.task).role, to.selector);
      }
    };
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});

test('before a task completes, turns that ended were handed every report, and each note once', () => {
  const seen = { reports: 0, notes: 0 };
  forAllRuns({ seed: 4, numRuns: 300 }, (host) => {
    const [shown, delivered] = [new Map(), new Map()];
    const reports = (task, after, through = Infinity) => {
      const children = host.childrenOf(task).map((child) => child.task);
      return [...host.all('task.completed'), ...host.all('task.failed')]
        .filter((end) => children.includes(end.task) && end.seq > after && end.seq <= through)
        .map((end) => end.task);
    };
    host.onDecision = ({ events, effects }) => {
      for (const { type, task, through } of events) {
        if (type === 'reports.listed') shown.get(task).push(...reports(task, 0, through));
        if (type === 'turn.ended') delivered.set(task, [...(delivered.get(task) ?? []), ...shown.get(task)]);
        // A root that has run out of rounds gets no further turn.
        if (type !== 'task.completed' || host.state.missCount > 3) continue;
        const sent = host.events.filter((it) => it.task === task && /answered|sent/.test(it.type));
        const notes = sent.map(({ text }) => text.digest);
        assert.deepEqual(
          delivered.get(task).filter((item) => notes.includes(item)),
          notes,
        );
        for (const child of reports(task, 0)) assert(delivered.get(task).includes(child));
        seen.notes += notes.length;
        seen.reports += reports(task, 0).length;
      }
      for (const { turn } of effects.filter(({ type }) => type === 'runTurn')) {
        shown.set(turn.task, [
          ...reports(turn.task, turn.reportsAfter),
          ...turn.notes.map(({ text }) => text?.digest),
        ]);
      }
    };
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});

test('replay gives the same state, from the start or from a JSON checkpoint after any event', () => {
  forAllRuns({ seed: 5, numRuns: 100 }, (host) => () => {
    const { plan, events, decisions, state } = host;
    expect(replay(plan, events)).toEqual(state);
    // A checkpoint after every event: whatever JSON loses at any point shows in the next decision's state.
    let restored = throughJson(replay(plan, []));
    for (const decision of decisions) {
      for (const event of throughJson(decision.events))
        restored = throughJson(replay(plan, [event], restored));
      assert.deepEqual(restored, throughJson(decision.state));
    }
    expect(restored).toEqual(state);
  });
});

test("a decision's events alone give its state, effects and deadline", () => {
  forAllRuns({ seed: 6, numRuns: 100 }, (host) => {
    let before = initialState(host.plan);
    host.onDecision = ({ events, state, effects, deadline }) => {
      const followed = follow(host.plan, before, throughJson(events), Math.max(host.now, state.at));
      assert.deepEqual(throughJson(followed), throughJson({ events, state, effects, deadline }));
      before = state;
    };
  });
});
