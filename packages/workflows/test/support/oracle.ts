import assert from 'node:assert/strict';
import { EVENT_RULES } from './event-rules.ts';
import { isBlocked, isDue } from './model-rules.ts';
import { hasOpenChild, lacks, oldestStartable } from './team-rules.ts';

/** These may come at any time, even after their task has ended, so they have no rule. */
const RECORD_EVENTS = ['usage.recorded', 'violation.recorded', 'work.recorded', 'host.refused'];

/** Judges a journal by the rules for tasks. It reads the plan and the events, and never the state. */
export class Oracle {
  status = 'planned';
  tasks = new Map();
  /** Until when each model asked to be left alone. */
  cooling = new Map();
  /** The cases that this journal has reached. */
  reached = new Set();
  previous = { seq: 0, at: 0 };
  verdict;
  misses = 0;
  /** Time spent waiting for models since anything was achieved. */
  waited = 0;

  constructor(plan) {
    this.plan = plan;
    this.limits = plan.limits;
  }

  get open() {
    return [...this.tasks.values()].filter((task) => task.outcome === undefined);
  }

  note(name, happened = true) {
    if (happened) this.reached.add(name);
  }

  /** Takes the events of one decision. */
  read(events, now) {
    // These had an agent when the decision began, so none of them is why the run stops.
    this.justSuspended = new Set();
    for (const event of events) {
      assert.equal(event.seq, this.previous.seq + 1, 'events are numbered without gaps');
      assert(event.at >= this.previous.at, 'time never goes back');
      assert(this.status !== 'ended', 'nothing follows the end of the run');
      const task = this.tasks.get(event.task);
      if (!RECORD_EVENTS.includes(event.type)) {
        assert(task?.outcome === undefined, `a finished task never runs again, but got ${event.type}`);
        EVENT_RULES[event.type](this, event, task);
      }
      this.previous = event;
    }
    this.#checkAtRest(Math.max(now, this.previous.at));
  }

  #checkAtRest(now) {
    const { open, status } = this;
    for (const task of open) {
      assert(task.parent?.outcome === undefined, 'no task outlives its parent');
      assert(!task.mustEnd, 'a task ends when its turn ends with nothing outstanding');
      assert(!task.fatal, 'a failure that allows no fallback fails the task');
      if (status === 'paused') assert(!task.attempt, 'a paused run has no open attempt');
    }
    if (status !== 'running' && status !== 'waiting') return;
    assert(open.length > 0, 'the run ends with its root');
    assert.equal(oldestStartable(this)?.id, undefined, 'no task that could start stays queued');
    for (const task of open.filter(({ started }) => !started)) {
      const missing = lacks(this, task);
      this.note(`queued for its ${missing[0]} alone`, missing.length === 1);
    }
    const due = open.filter((task) => task.started && !task.inTurn && !task.checking && isDue(task));
    assert(!due.some((task) => task.attempt), 'an agent is woken as soon as there is news');
    // Turns that only waited for a child were cut, and go on once the person has spoken.
    if (this.until !== undefined) assert(now < this.until, 'a run goes on when its quota is back');
    if (this.stalled || this.until !== undefined) return assert.equal(status, 'waiting');
    const isAtWork = open.some((task) => task.inTurn || task.checking);
    const canMove = isAtWork || due.some((task) => !isBlocked(this, task, now));
    this.note(
      'worked beside a task with no model',
      isAtWork && due.some((task) => isBlocked(this, task, now)),
    );
    assert.equal(status, canMove ? 'running' : 'waiting', 'a run waits exactly when nothing can move');
    if (!canMove)
      assert(
        open.some((task) => task.questions.size > 0),
        'a run waits only for an answer',
      );
    const atWork = open.filter((task) => task.started && !hasOpenChild(task));
    this.note('over the limit after a last child ended', atWork.length > this.limits.maxParallel);
  }
}
