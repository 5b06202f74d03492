import { text, usage } from './plans.ts';
import { mayDelegate, roleIn } from './team-rules.ts';

const OBSTACLES = ['rate-limit', 'outage', 'auth', 'spend-limit'];
const UNFIT = ['unknown-model', 'model-mismatch', 'refusal', 'context-full', 'cut-off'];
const FINAL = ['rejected', 'crashed', 'idle', 'flooded', 'empty-report'];
export const FAILURE_KINDS = [...OBSTACLES, ...UNFIT, ...FINAL];

/** Beyond anything that the moves can use up, since they never tick to a deadline this far off. */
const AMPLE = { maxTasks: 1000, maxTokens: 1e9, maxCost: 1e9, timeoutMs: 1e12 };

const pick = (items, roll) => items[roll % items.length];
const hasEnded = ({ state }) => ['completed', 'failed', 'cancelled'].includes(state.phase);

/** Plays the moves, then lets everyone cooperate until the run ends. Throws if it does not. */
export function play(host, { moves, patient }) {
  host.start(patient);
  for (const [kind, who, a, b] of moves) {
    const turn = pick([...host.turns.values()], who);
    if (kind in HOST_MOVES) HOST_MOVES[kind](host, a, b);
    else if (turn) AGENT_MOVES[kind](host, turn, a, b);
    else if (host.state.phase === 'paused')
      host.resume(pick([AMPLE, AMPLE, { maxParallel: 1 + (b % 4) }], a));
    else if (host.state.wakeAt !== undefined) host.tick();
    else if (host.checking) host.check(a % 3 > 0);
    else if (host.finishing && a % 4 === 0) host.finish();
  }
  // Each step ends a turn, answers a question or passes a deadline, and the moves made only so many.
  for (let steps = 4 * moves.length + 20; !hasEnded(host); steps--) {
    if (steps === 0) throw new Error('The run goes on for ever.');
    cooperate(host, patient);
  }
}

function cooperate(host, patient) {
  const isWaiting = (id) => patient && host.state.tasks.some((task) => task.parent === id);
  const task = [...host.turns.keys()].find((id) => !isWaiting(id));
  if (task) host.end(task, 'report');
  else if (host.checking && host.events.length % 2 === 0 && host.all('check.started').length === 1)
    host.resume();
  else if (host.checking) host.check(host.events.length % 3 === 0);
  else if (host.finishing) host.finish();
  else if (host.state.phase === 'paused') host.resume(AMPLE);
  else if (host.state.wakeAt !== undefined) host.tick();
  else if (host.state.phase === 'waiting') host.answer(openQuestions(host)[0]);
  else if (host.deadline < host.now + 1e6) host.tick();
  else {
    host.send({ type: 'stalled', tasks: [...host.turns.keys()] });
    if (host.state.phase === 'running') throw new Error('The run is deadlocked.');
  }
}

function openQuestions(host) {
  return host.state.tasks.flatMap((task) => task.questions);
}

const AGENT_MOVES = {
  delegate(host, turn, a, b) {
    const delegatesOf = ({ role }) =>
      host.plan.roles.filter((to) => mayDelegate(host.plan, role, to.selector));
    const from = [turn, ...host.turns.values()].find((other) => delegatesOf(other).length > 0);
    if (from === undefined) return;
    const { selector, fanout, models } = pick(delegatesOf(from), a);
    const maker = fanout && b % 5 > 0 ? pick(models, b).maker : undefined;
    host.delegate(from.task, b % 2 ? selector : selector.split('/')[1], `job ${b % 3}`, { maker });
  },
  misdelegate(host, { task }, a, b) {
    const name = pick([...host.plan.roles.map(({ selector }) => selector), 'team/nobody'], a);
    host.delegate(task, name, 'job 0', { maker: pick([undefined, undefined, 'acme', 'nobody'], b) });
  },
  repeat(host, turn, a) {
    const isRecap = ({ task, opening }) => opening === 'recap' && host.childrenOf(task).length > 0;
    const { task } = [turn, ...host.turns.values()].find(isRecap) ?? turn;
    const child = pick(host.childrenOf(task), a);
    if (child) host.delegate(task, child.role, child.prompt.digest, { maker: child.maker });
  },
  continue(host, { task }, a, b) {
    const child = pick(host.childrenOf(task), a);
    if (child === undefined) return;
    const { selector } = b % 5 ? roleIn(host.plan, child.role) : pick(host.plan.roles, a);
    host.delegate(task, selector, 'go on', { continues: child.task });
  },
  list: (host, { task }, a) =>
    host.from(task, { type: 'listed', through: host.events.length - pick([0, 0, 0, 2], a) }),
  cancelTask(host, { task }, a, b) {
    const child = pick(b % 4 ? host.childrenOf(task) : host.all('task.created'), a);
    host.from(task, { type: 'cancelTask', child: child?.task ?? 't0' });
  },
  ask: (host, { task }) => host.from(task, { type: 'ask', text: text('question') }),
  permission: (host, { task }, a) =>
    host.from(task, { type: 'permission', call: `call ${a % 2}`, text: text('request') }),
  submit: (host, { task }, a) =>
    host.from(task, {
      type: 'submit',
      outcome: pick(['success', 'success', 'failure'], a),
      alone: a % 2 ? text('why') : undefined,
    }),
  connect: (host, { task, attempt }) =>
    host.from(task, { type: 'connected', session: `${task}.${attempt}`, confirmedModel: null }),
  end(host, { task }, a, b) {
    // Most runs would otherwise be over within a few moves.
    if (host.state.tasks.length === 1 && openQuestions(host).length === 0 && b % 10 > 0) return;
    const message = a % 7 > 1 ? text(`report of ${task}`.repeat(a % 2 ? 1 : 20)) : undefined;
    host.from(task, {
      type: 'turnEnded',
      message,
      unfinished: a % 5 === 0,
      usage: b % 3 ? undefined : usage(b % 100),
    });
  },
  fail(host, { task }, a, b) {
    const spared = task === 't1' && b % 7 > 0;
    const kinds = spared ? [...OBSTACLES, 'unknown-model', 'idle'] : [...OBSTACLES, ...FAILURE_KINDS];
    const wait = pick([undefined, undefined, 500, 60_000, 3_600_000], b);
    host.fail(task, pick(kinds, a), wait, { progressed: b % 4 === 0 });
  },
  usage: (host, { task, attempt }, a) =>
    host.send({
      type: 'record',
      event: { type: 'usage.recorded', task, attempt, usage: usage(a % 200, a % 3) },
    }),
};

const HOST_MOVES = {
  stale(host, a, b) {
    const over = host.all('attempt.started').filter((it) => host.turns.get(it.task)?.attempt !== it.attempt);
    const { task, attempt } = pick(over, a) ?? { task: 't0', attempt: 1 };
    const inputs = [
      { type: 'turnEnded', message: text('late'), usage: usage(1) },
      { type: 'failed', failure: { kind: 'crashed', message: 'late' } },
      { type: 'delegate', role: 'member0', prompt: text('late') },
      { type: 'listed', through: host.events.length },
      { type: 'ask', text: text('late') },
    ];
    host.send({ ...pick(inputs, b), task, attempt });
  },
  tick: (host, a) => (host.deadline < host.now + 1e6 && a % 4 ? host.tick() : host.send({ type: 'tick' })),
  clock: (host, a) => (host.now += a - 1000),
  answer: (host, a, b) => host.answer(pick([...openQuestions(host), 'q1'], a), b % 3 > 0),
  message: (host) => host.send({ type: 'send', text: text(`message ${host.events.length}`) }),
  pause: (host) => host.pause(),
  release: (host) => host.send({ type: 'release' }),
  crash(host, a) {
    host.now += a;
    host.resume({}, [], pick([undefined, true, false], a));
  },
  cancel: (host, a) =>
    a % 3 === 0 && host.send({ type: 'cancel', reason: { code: 'asked', message: 'No.' } }),
};
