import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import {
  ancestorsOf,
  chainOf,
  hasOpenChild,
  isOpen,
  isWritingMember,
  mayDelegate,
  oldestStartable,
  placeOf,
  roleIn,
} from './team-rules.ts';

const FALLBACK_KINDS = ['auth', 'rate-limit', 'outage', 'unknown-model', 'model-mismatch'];

/** What each event requires of the run and the task before it, and what it changes. */
export const EVENT_RULES = {
  'run.started': (run) => (run.status = 'running'),
  'run.waiting'(run) {
    Object.assign(run, { status: 'waiting', stalled: run.open.some((task) => task.owedTurn) });
    assert(
      run.open.every((task) => !task.owedTurn || hasOpenChild(task)),
      'only a parent can stall',
    );
    run.note('stalled', run.stalled);
  },
  'run.paused'(run, { reason }) {
    run.status = 'paused';
    run.note(`paused by ${reason.limit ?? reason.code}`);
  },
  'run.resumed'(run, { limits }) {
    run.note(`resumed while ${run.status}`);
    if (run.status === 'paused') run.cooling.clear();
    if (run.status === 'paused') for (const task of run.open) task.refused = [];
    if (run.status !== 'ending') run.status = 'running';
    Object.assign(run, { limits, stalled: false });
  },
  'run.ending'(run, { outcome }) {
    const root = run.tasks.values().next().value;
    assert.equal(run.open.length, 0, 'a run ends after all its tasks');
    const failedByVerdict = root.outcome === 'completed' && run.verdict === 'failure';
    assert.equal(
      outcome,
      failedByVerdict || run.misses > 3 ? 'failed' : root.outcome,
      'the root decides the outcome',
    );
    run.note('ran out of rounds', run.misses > 3);
    if (outcome === 'completed') {
      assert.deepEqual(lacking(run), {}, 'a run completes only with its required roles and result');
      assert(
        run.plan.requirements.checks.length === 0 || root.passed,
        'the checks passed after the last turn',
      );
    }
    run.note('failed by verdict', failedByVerdict);
    Object.assign(run, { status: 'ending', outcome });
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
    assert.deepEqual(event.report, task.lastMessage, "the report is the turn's last message");
    assert(event.report || (!task.parent && run.verdict), 'an empty report is a failure');
    endTask(event, task, 'completed');
  },
  'task.failed'(run, event, task) {
    if (event.failure.kind === 'empty-report' && !task.fatal) {
      assert(task.mayEnd && !run.previous.message, 'only an empty last turn is an empty report');
      assert(task.parent || !run.verdict, 'a result stands in for a report');
      run.note('empty report');
    } else if (!task.fatal) {
      const isUntried = (model) => !task.failedOn.includes(model.model) && !run.cooling.has(model.model);
      assert(!chainOf(run.plan, task).some(isUntried), 'every fallback is tried');
      assert(task.parent || task.lastKind === 'model-mismatch', 'a root with no model left pauses the run');
      run.note('no model left');
    }
    endTask(event, task, 'failed');
  },
  'task.cancelled'(run, event, task) {
    run.note('cancelled a descendant', ancestorsOf(task).length > 1);
    endTask(event, task, 'cancelled');
  },

  'attempt.started'(run, { attempt, model, at }, task) {
    const chain = chainOf(run.plan, task);
    const isModel = (other) => isDeepStrictEqual(other, model);
    assert(task.started && !task.attempt && attempt === ++task.attempts, 'one attempt at a time');
    assert(chain.some(isModel), 'only models of the chain are used');
    assert(!task.refused.some(isModel), 'a model that refused is not asked again');
    assert(at >= (run.cooling.get(model.model) ?? 0), 'a model is left alone for as long as it asked');
    const undisturbed = attempt === 1 && !task.continues && !run.cooling.has(chain[0].model);
    if (undisturbed) assert(isModel(chain[0]), 'the first model of the chain is used');
    run.note('fell back', !isModel(chain[0]));
    run.note('retried a model', task.failedOn.includes(model.model));
    Object.assign(task, { attempt: { model, turns: 0 }, lastKind: undefined });
  },
  'attempt.connected': (_run, _event, task) => assert(task.inTurn),
  'attempt.failed'(run, { failure, at }, task) {
    const { kind, retryAfterMs = 0 } = failure;
    const { model } = task.attempt;
    run.note(`failed with ${kind}`);
    if (kind === 'rate-limit' || kind === 'outage') {
      run.cooling.set(model.model, Math.max(at + retryAfterMs, run.cooling.get(model.model) ?? 0));
    } else task.refused.push(model);
    // A model that is not offered with one effort may be with another.
    const sibling = (other) =>
      other.model === model.model && !task.refused.some((m) => isDeepStrictEqual(m, other));
    if (kind !== 'unknown-model' || !chainOf(run.plan, task).some(sibling)) task.failedOn.push(model.model);
    task.lastKind = kind;
    task.fatal = !FALLBACK_KINDS.includes(kind) && (kind !== 'idle' || task.parent !== undefined);
    closeAttempt(run, task);
  },
  'attempt.stopped': (run, _, task) => closeAttempt(run, task),

  'turn.started'(run, { opening }, task) {
    assert(run.status === 'running' && task.attempt && !task.inTurn, 'one turn at a time, while running');
    assert(task.owedTurn || task.mail.length > 0, 'an agent is woken only with news');
    const fresh = task.attempts === 1 ? 'brief' : 'recap';
    assert.equal(opening, task.attempt.turns++ > 0 ? 'news' : fresh, 'a new attempt is told everything');
    for (const item of task.mail) item.state = 'shown';
    Object.assign(task, { inTurn: true, owedTurn: false, mayEnd: false, repeated: false, passed: false });
  },
  'turn.ended'(run, { message }, task) {
    assert(task.inTurn);
    task.lastMessage = message;
    // An agent that took an old child for a new one may be given the reports of its recap once more.
    const mayComeAgain = ({ state, report }) => task.repeated && report && state === 'shown';
    task.mail = task.mail.filter((item) => item.state === 'new' || mayComeAgain(item));
    const hasNews = task.mail.some(({ state }) => state === 'new');
    run.note('news arrived in mid-turn', hasNews);
    task.mayEnd = !hasOpenChild(task) && task.questions.size === 0 && !hasNews;
    task.mustEnd = task.mayEnd && task.mail.length === 0;
    Object.assign(task, { inTurn: false, made: [], repeatable: [] });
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
  'check.started'(run, _, task) {
    assert(!task.parent && task.mayEnd && run.status === 'running', "only the root's report is checked");
    run.note('repeated the checks', task.checking === true);
    Object.assign(task, { checking: true, mustEnd: false });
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
    assert.deepEqual(miss, lacking(run));
    assert(check ? run.previous.passed === false : miss.roles || miss.result, 'something was missed');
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
  'result.submitted'(run, { outcome }, task) {
    assert(task.inTurn && !task.parent, 'only the root submits');
    run.verdict = outcome;
  },
};

function lacking({ plan: { requirements }, tasks, verdict }) {
  const reported = [...tasks.values()].filter((task) => task.outcome === 'completed').map(({ role }) => role);
  const roles = requirements.roles.filter((role) => !reported.includes(role));
  return {
    ...(roles.length > 0 && { roles }),
    ...(requirements.resultSchema && !verdict && { result: true }),
  };
}

function createTask(run, event) {
  const { task: id, role, maker, prompt, continues } = event;
  const parent = run.tasks.get(event.parent);
  const task = {
    ...{ id, role, maker, prompt, parent, continues, conversation: continues?.conversation ?? id },
    ...{
      attempts: 0,
      questions: new Map(),
      grants: new Set(),
      children: [],
      mail: [],
      made: [],
      repeatable: [],
    },
    ...{ refused: [], failedOn: [] },
  };
  assert(!run.tasks.has(id), 'ids are not reused');
  if (run.tasks.size === 0) assert(role === run.plan.roles[0].selector && !parent, 'the root comes first');
  else checkDelegation(run, parent, task);
  run.tasks.set(id, task);
  parent?.children.push(task);
  parent?.made.push(task);
}

function checkDelegation(run, parent, task) {
  const { role, maker, prompt, continues } = task;
  assert(parent.inTurn && mayDelegate(run.plan, parent.role, role), 'the parent may delegate to the role');
  assert(run.tasks.size < run.limits.maxTasks, 'the limit on tasks holds');
  assert.equal(maker !== undefined, roleIn(run.plan, role).fanout !== undefined, 'a maker goes with fanout');
  assert(chainOf(run.plan, task).length > 0, 'the maker has a chain');
  const isSame = (other) => other.role === role && other.maker === maker;
  const isTwin = (other) => isSame(other) && other.prompt.digest === prompt.digest;
  assert(!parent.repeatable.some(isTwin), 'a repeated delegation gets the existing task');
  run.note('a member delegated', parent.parent !== undefined);
  run.note('fanned out', maker !== undefined);
  if (continues === undefined) return;
  const previous = run.tasks.get(continues.task);
  assert(previous.parent === parent && isSame(previous), "only the caller's task of that role is continued");
  assert(!run.open.some((other) => other.conversation === task.conversation), 'one task in a conversation');
  run.note('continued a conversation');
}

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
