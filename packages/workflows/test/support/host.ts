import { decide, initialState, replay } from '../../src/index.ts';
import { planOf, text, throughJson } from './plans.ts';

export function startRun(roles, limits = {}, more = {}) {
  const host = new Host(planOf(roles, limits, more));
  host.start();
  return host;
}

/** Stands in for a runner: it stores events and follows effects, and its agents do as a test says. */
export class Host {
  now = 1_000_000;
  events = [];
  decisions = [];
  /** Open turns, by task. */
  turns = new Map();
  /** Tasks that have an agent process. */
  agents = new Set();
  finishing = false;
  checking = false;
  deadline;
  onDecision = () => {};

  constructor(plan) {
    this.plan = plan;
    this.state = initialState(plan);
  }

  send(input) {
    const decision = decide(this.plan, this.state, input, this.now);
    this.state = decision.state;
    this.deadline = decision.deadline;
    this.events.push(...decision.events);
    this.decisions.push(decision);
    for (const effect of decision.effects) this.#follow(effect);
    // An owner that stops ends its checks.
    this.checking &&= this.state.phase === 'running';
    this.onDecision(decision, input);
    return decision.reply;
  }

  /** Sends an input from the open turn of `task`. */
  from(task, input) {
    const turn = this.turns.get(task);
    if (turn === undefined) throw new Error(`${task} has no open turn.`);
    if (input.type === 'turnEnded' || input.type === 'failed') this.turns.delete(task);
    return this.send({ ...input, task, attempt: turn.attempt });
  }

  start = (mayWait) => this.send({ type: 'start', objective: text('objective'), mayWait });
  end = (task, message) => this.from(task, { type: 'turnEnded', message: message && text(message) });
  fail = (task, kind, retryAfterMs, more) =>
    this.from(task, { type: 'failed', failure: { kind, message: kind, retryAfterMs }, ...more });
  answer = (question, approves) =>
    this.send({ type: 'answer', question, text: text(`answer to ${question}`), approves });
  pause = () => this.send({ type: 'pause', reason: { code: 'signal', message: 'Stopped.' } });

  delegate(task, role, prompt = 'job', { maker, continues } = {}) {
    const children = this.childrenOf(task).map((child) => ({ ...child }));
    const twins = children.filter((child) => child.prompt.digest === prompt);
    const previous = children.find((child) => child.task === continues);
    return this.from(task, {
      type: 'delegate',
      role,
      prompt: text(prompt),
      maker,
      twins,
      continues: previous && this.#continuationOf(previous),
    });
  }

  tick() {
    if (this.deadline === undefined) throw new Error('There is no deadline.');
    this.now = Math.max(this.now, this.deadline);
    return this.send({ type: 'tick' });
  }

  check(passes) {
    this.checking = false;
    const failed = passes ? undefined : { command: 'test', ending: 'exited with 1', output: text('output') };
    return this.send({ type: 'checked', failed });
  }

  finish() {
    this.finishing = false;
    return this.send({ type: 'finish' });
  }

  /** A new owner, which has only the stored journal, takes the run over. */
  resume(limits, allowHosts, mayWait) {
    this.turns.clear();
    this.agents.clear();
    this.finishing = false;
    this.checking = false;
    this.state = replay(this.plan, throughJson(this.events));
    return this.send({ type: 'resume', limits, allowHosts, mayWait });
  }

  all = (type) => this.events.filter((event) => event.type === type);
  last = (type) => this.events.findLast((event) => event.type === type);
  childrenOf = (task) => this.all('task.created').filter((event) => event.parent === task);
  modelOf = (task) => this.turns.get(task)?.model.model;

  #continuationOf({ task, role, maker, continues }) {
    const own = (type) => this.all(type).filter((event) => event.task === task);
    const connected = own('attempt.connected').at(-1);
    const attempt = own('attempt.started').find((event) => event.attempt === connected?.attempt);
    const session = connected && { id: connected.session, model: attempt.model };
    return { task, role, maker, conversation: continues?.conversation ?? task, session };
  }

  #follow(effect) {
    if (effect.type === 'finish') {
      this.finishing = true;
    } else if (effect.type === 'runChecks') {
      if (this.checking) throw new Error('The checks run twice at once.');
      this.checking = true;
    } else if (effect.type === 'stopAgent') {
      this.turns.delete(effect.task);
      this.agents.delete(effect.task);
    } else {
      if (this.turns.has(effect.turn.task)) throw new Error(`${effect.turn.task} has two open turns.`);
      this.turns.set(effect.turn.task, effect.turn);
      this.agents.add(effect.turn.task);
    }
  }
}
