import { turnOf, type Effect } from './effects.ts';
import type { EventBody, RunEvent } from './events.ts';
import { evolve } from './evolve.ts';
import type { Action } from './machines/step.ts';
import type { Plan } from './plan.ts';
import { findTask, type LiveTask, type RunState } from './state.ts';

/** A decision that the rules are still adding to. Each event is applied at once, so the next rule sees its result. */
export class Draft {
  readonly plan: Plan;
  readonly now: number;
  readonly events: RunEvent[] = [];
  readonly effects: Effect[] = [];
  state: RunState;

  constructor(plan: Plan, state: RunState, now: number) {
    this.plan = plan;
    this.state = state;
    // A clock that was set back must not make events go back in time.
    this.now = Math.max(now, state.at);
  }

  emit(body: EventBody): void {
    this.apply({ seq: this.state.seq + 1, at: this.now, ...body });
  }

  apply(event: RunEvent): void {
    const { state, actions } = evolve(this.state, event);
    this.state = state;
    this.events.push(event);
    for (const action of actions) this.effects.push(...this.#effectsOf(action, event));
  }

  /** A live task, as it is after the events so far. */
  task(id: string): LiveTask {
    const task = findTask(this.state, id);
    if (task === undefined) throw new Error(`${id} is not live.`);
    return task;
  }

  #effectsOf(type: Action, event: RunEvent): Effect[] {
    switch (type) {
      case 'finish':
      case 'runChecks':
        return [{ type }];
      case 'stopAgent':
        return 'task' in event ? [{ type, task: event.task }] : [];
      case 'runTurn':
        return event.type === 'turn.started'
          ? [{ type, turn: turnOf(this.task(event.task), event.opening) }]
          : [];
      case 'startRoot':
        // The host has nothing to do: the rule for `start` creates the root's task in the same decision.
        return [];
    }
  }
}
