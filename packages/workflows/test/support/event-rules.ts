import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { createTask } from './delegation-rules.ts';
import { firstModelAt, LONG_WAIT, mayWait, readyAt } from './model-rules.ts';
import { lacking, latestFailures } from './requirement-rules.ts';
import {
  ancestorsOf,
  chainOf,
  hasOpenChild,
  isOpen,
  isWritingMember,
  oldestStartable,
  placeOf,
} from './team-rules.ts';

const PASSING = ['rate-limit', 'outage'];
const OF_ACCOUNT = ['auth', 'spend-limit'];
const UNFIT = ['unknown-model', 'model-mismatch', 'refusal', 'context-full', 'cut-off'];

/** What each event requires of the run and the task before it, and what it changes. */
export const EVENT_RULES = {
  'run.started': (run, { mayWait }) => Object.assign(run, { status: 'running', ownerWaits: mayWait }),
  'run.waiting'(run, { reason, at }) {
    if (reason) {
      assert.equal(reason.until, firstModelAt(run, at), 'a run waits until the first task has a model');
      assert(mayWait(run, firstModelAt(run, at) - at), 'a run waits no longer than it may');
      assert(!run.open.some((task) => task.attempt), 'a run waits for a quota with no agent');
      run.note('waited for a quota');
      Object.assign(run, { status: 'waiting', until: reason.until, since: at });
      return;
    }
    Object.assign(run, { status: 'waiting', stalled: run.open.some((task) => task.owedTurn) });
    assert(
      run.open.every((task) => !task.owedTurn || hasOpenChild(task)),
      'only a parent can stall',
    );
    run.note('stalled', run.stalled);
  },
  'run.paused'(run, { reason, at }) {
    const root = run.tasks.get('t1');
    if (reason.code === 'no-model' && readyAt(run, root) !== undefined) {
      assert(firstModelAt(run, at) !== undefined, 'a run pauses for a model only if a task has none');
      assert(!mayWait(run, firstModelAt(run, at) - at), 'a run that may wait does not pause');
      run.note('paused for a quota', reason.until !== undefined);
    }
    Object.assign(run, { status: 'paused', until: undefined });
    run.note(`paused by ${reason.limit ?? reason.code}`);
  },
  'run.resumed'(run, { limits, mayWait: ownerWaits = run.ownerWaits, at }) {
    run.note(`resumed while ${run.status}`);
    run.note('went on by itself', at >= run.until);
    if (run.until !== undefined) run.waited += Math.min(at, run.until) - run.since;
    if (run.status === 'paused') {
      run.cooling.clear();
      run.waited = 0;
      for (const task of run.open) Object.assign(task, { refused: [], strikes: new Map() });
    }
    if (run.status !== 'ending') run.status = 'running';
    Object.assign(run, { limits, ownerWaits, stalled: false, until: undefined });
  },
  'run.ending'(run, { outcome, reason }) {
    const root = run.tasks.values().next().value;
    assert.equal(run.open.length, 0, 'a run ends after all its tasks');
    const failedByVerdict = root.outcome === 'completed' && run.verdict === 'failure';
    assert.equal(
      outcome,
      failedByVerdict || run.misses > 3 ? 'failed' : root.outcome,
      'the root decides the outcome',
    );
    run.note('ran out of rounds', run.misses > 3);
    if (run.misses > 3 && !failedByVerdict) {
      const { failed, roles, members } = lacking(run);
      assert.equal(reason.code === 'incomplete', Boolean(failed ?? roles ?? members));
      assert.deepEqual(root.report, root.held, 'a run that fails for a miss keeps its report');
    }
    if (outcome === 'completed') {
      assert.deepEqual(latestFailures(run), [], "no run completes while a role's latest task has failed");
      assert.deepEqual(lacking(run), {}, 'a run completes only with its members, required roles and result');
      run.note(
        'completed after a failure',
        [...run.tasks.values()].some((task) => task.outcome === 'failed'),
      );
      run.note('completed alone', run.alone !== undefined);
      assert(
        run.plan.requirements.checks.length === 0 || root.passed,
        'the checks passed after the last turn',
      );
    }
    run.note('failed by verdict', failedByVerdict);
    Object.assign(run, { status: 'ending', outcome, until: undefined });
  },
  'run.completed': endRun,
  'run.failed': endRun,
  'run.cancelled': endRun,

  'task.created': createTask,
  'task.started'(run, _, task) {
    assert.equal(run.status, 'running');
    assert.equal(task.id, oldestStartable(run)?.id, 'the oldest task that can start goes first');
    const writes = (other) => isWritingMember(run.plan, other);
    run.note('passed a blocked task', run.open.find((other) => !other.started) !== task);
    run.note("wrote under an ancestor's write turn", writes(task) && ancestorsOf(task).some(writes));
    run.note(
      'shared a role',
      run.open.some((other) => other.started && other.role === task.role),
    );
    const isElsewhere = (other) =>
      other.started && writes(other) && placeOf(run.plan, other) !== placeOf(run.plan, task);
    run.note('wrote beside another writer', writes(task) && run.open.some(isElsewhere));
    Object.assign(task, { started: true, owedTurn: true });
  },
  'task.completed'(run, event, task) {
    const hasNews = task.mail.some(({ state }) => state === 'new') && run.misses <= 3;
    assert(task.mayEnd && !hasNews && !task.checking, 'a task ends only with nothing outstanding');
    assert.deepEqual(event.report, task.held, 'the report is the last one offered since the last delegation');
    assert(event.report || (!task.parent && run.verdict), 'an empty report is a failure');
    task.report = event.report;
    endTask(event, task, 'completed');
  },
  'task.failed'(run, event, task) {
    if (event.failure.kind === 'empty-report' && !task.fatal) {
      assert(task.mayEnd && task.wasAsked, 'a task is asked for its report before it fails for having none');
      assert(task.parent || !run.verdict, 'a result stands in for a report');
      run.note('empty report');
    } else if (!task.fatal) {
      assert.equal(readyAt(run, task), undefined, 'a limit, a login or an outage never fails a task');
      assert(
        task.parent || task.lastKind !== 'unknown-model',
        'a root whose model is unknown pauses the run',
      );
      run.note('no model left');
    }
    endTask(event, task, 'failed');
  },
  'task.cancelled'(run, event, task) {
    assert(
      !event.reason.startsWith('Cancelled by') || task.attempt || !task.owedTurn,
      'no agent cancels a task that lacks a model',
    );
    run.note('cancelled a descendant', ancestorsOf(task).length > 1);
    endTask(event, task, 'cancelled');
  },

  'attempt.started'(run, { attempt, model, at }, task) {
    const chain = chainOf(run.plan, task);
    const isModel = (other) => isDeepStrictEqual(other, model);
    assert(task.started && !task.attempt && attempt === ++task.attempts, 'one attempt at a time');
    assert(chain.some(isModel), 'only models of the chain are used');
    assert(!task.refused.some(isModel), 'a model that refused is not asked again');
    assert(!(task.strikes.get(model.model) >= 3), 'a model is not asked for ever');
    assert(at >= (run.cooling.get(model.model) ?? 0), 'a model is left alone for as long as it asked');
    const undisturbed = attempt === 1 && !task.continues && !run.cooling.has(chain[0].model);
    if (undisturbed) assert(isModel(chain[0]), 'the first model of the chain is used');
    run.note('fell back', !isModel(chain[0]));
    run.note('retried a model', task.failedOn.includes(model.model));
    Object.assign(task, { attempt: { model, turns: 0 }, lastKind: undefined });
  },
  'attempt.connected': (_run, _event, task) => assert(task.inTurn),
  'attempt.failed'(run, { failure, at, progressed }, task) {
    const { kind, retryAfterMs = 0 } = failure;
    const { model } = task.attempt;
    const before = progressed ? 0 : (task.strikes.get(model.model) ?? 0);
    const hasReset = retryAfterMs > LONG_WAIT && [...PASSING, 'spend-limit'].includes(kind);
    run.note(`failed with ${kind}`);
    if (progressed) run.waited = 0;
    if (hasReset || PASSING.includes(kind)) {
      const wait = Math.max(retryAfterMs, [2000, 8000][before] ?? 0);
      run.cooling.set(model.model, Math.max(at + wait, run.cooling.get(model.model) ?? 0));
      task.strikes.set(model.model, hasReset ? 0 : before + 1);
    } else if (OF_ACCOUNT.includes(kind)) task.strikes.set(model.model, 3);
    // A model that is not offered with one effort may be with another.
    else if (kind === 'unknown-model') task.refused.push(model);
    else task.refused.push(...chainOf(run.plan, task).filter((other) => other.model === model.model));
    task.failedOn.push(model.model);
    task.lastKind = kind;
    task.fatal =
      ![...PASSING, ...OF_ACCOUNT, ...UNFIT].includes(kind) && (kind !== 'idle' || task.parent !== undefined);
    closeAttempt(run, task);
  },
  'attempt.stopped'(run, { outcome }, task) {
    if (outcome === 'suspended') run.justSuspended.add(task);
    closeAttempt(run, task);
  },

  'turn.started'(run, { opening }, task) {
    assert(run.status === 'running' && task.attempt && !task.inTurn, 'one turn at a time, while running');
    assert(task.owedTurn || task.mail.length > 0, 'an agent is woken only with news');
    const fresh = task.attempts === 1 ? 'brief' : 'recap';
    assert.equal(opening, task.attempt.turns++ > 0 ? 'news' : fresh, 'a new attempt is told everything');
    for (const item of task.mail) item.state = 'shown';
    Object.assign(task, { inTurn: true, owedTurn: false, mayEnd: false, repeated: false, passed: false });
  },
  'turn.ended'(run, { message, offered }, task) {
    assert(task.inTurn);
    if (offered) task.held = message;
    Object.assign(task, { strikes: new Map(), wasAsked: task.isAsked, isAsked: false });
    run.waited = 0;
    // An agent that took an old child for a new one may be given the reports of its recap once more.
    const mayComeAgain = ({ state, report }) => task.repeated && report && state === 'shown';
    task.mail = task.mail.filter((item) => item.state === 'new' || mayComeAgain(item));
    const hasNews = task.mail.some(({ state }) => state === 'new');
    run.note('news arrived in mid-turn', hasNews);
    task.mayEnd = !hasOpenChild(task) && task.questions.size === 0 && !hasNews;
    task.mustEnd = task.mayEnd && task.mail.length === 0;
    Object.assign(task, { inTurn: false, made: [], repeatable: [] });
  },

  'report.requested'(run, _, task) {
    assert(task.mayEnd && !task.wasAsked, 'a task is asked for its report once, and only when it is due');
    run.note('asked for a report');
    task.mail.push({ state: 'new' });
    Object.assign(task, { isAsked: true, mustEnd: false });
  },
  'delegation.repeated'(run, event, task) {
    const child = run.tasks.get(event.child);
    assert(task.inTurn && task.repeatable.includes(child), "only a cut turn's delegation is repeated, once");
    run.note(`repeated ${isOpen(child) ? 'an open' : 'a finished'} delegation`);
    Object.assign(task, { repeated: true, repeatable: task.repeatable.filter((other) => other !== child) });
  },
  'reports.listed'(run, { through }, task) {
    const listed = task.mail.filter(({ report, seq }) => report && seq <= through);
    run.note(
      'listed a new report',
      listed.some(({ state }) => state === 'new'),
    );
    for (const item of listed) item.state = 'listed';
  },
  'question.asked'(_, { question, call }, task) {
    assert(task.inTurn && (!task.parent || call), 'only the root asks, except for a permission');
    assert(!call || ![...task.questions.values(), ...task.grants].includes(call), 'nobody is asked twice');
    task.questions.set(question, call);
  },
  'permission.used'(run, { call }, task) {
    assert(task.grants.delete(call), 'an approval grants that one call of that task, once');
    run.note('used a permission');
  },
  'check.started'(run, { report }, task) {
    assert(!task.parent && task.mayEnd && run.status === 'running', "only the root's report is checked");
    run.note('repeated the checks', task.checking === true);
    Object.assign(task, { checking: true, held: report, mustEnd: false });
  },
  'check.ended'(run, { passed }, task) {
    assert(task.checking);
    run.note(passed ? 'passed the checks' : 'failed a check');
    Object.assign(task, {
      checking: false,
      passed,
      mustEnd: !task.mail.some(({ state }) => state === 'new'),
    });
  },
  'requirement.missed'(run, { miss: { check, ...miss } }, task) {
    const byAge = (a, b) => a.task.slice(1) - b.task.slice(1);
    assert.deepEqual({ ...miss, ...(miss.failed && { failed: miss.failed.toSorted(byAge) }) }, lacking(run));
    assert(check ? run.previous.passed === false : Object.keys(miss).length > 0, 'something was missed');
    for (const kind of Object.keys(miss)) run.note(`missed ${kind}`);
    assert(++run.misses <= 4, 'rounds are bounded');
    task.mail.push({ state: 'new' });
    task.mustEnd = false;
  },
  'question.answered'(_, { question, granted }, task) {
    if (granted) task.grants.add(task.questions.get(question));
    assert(task.questions.delete(question), 'a question is answered once');
    task.mail.push({ state: 'new' });
  },
  'message.sent': (_run, _event, task) => task.mail.push({ state: 'new' }),
  'result.submitted'(run, { outcome, alone }, task) {
    assert(task.inTurn && !task.parent, 'only the root submits');
    Object.assign(run, { verdict: outcome, alone });
  },
};

function closeAttempt(run, task) {
  assert(task.attempt);
  run.note(
    'a cut turn held a report',
    task.mail.some(({ report, state }) => report && state !== 'new'),
  );
  for (const item of task.mail) item.state = 'new';
  if (task.inTurn) Object.assign(task, { owedTurn: true, repeatable: [...task.made] });
  Object.assign(task, { attempt: undefined, inTurn: false });
}

function endTask({ seq }, task, outcome) {
  task.outcome = outcome;
  if (outcome !== 'cancelled') task.parent?.mail.push({ report: true, seq, state: 'new' });
}

function endRun(run, { type }) {
  assert.equal(type, `run.${run.outcome}`);
  run.note(type);
  run.status = 'ended';
}
