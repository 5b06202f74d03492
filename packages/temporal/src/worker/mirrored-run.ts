import { LiveRun } from '@farero/runner';
import { readEvents, type Database } from '@farero/store';
import { initialState, replay, type Plan, type RunEvent, type RunState } from '@farero/workflows';

/** A run whose state follows its mirror, since the workflow makes the decisions. */
export class MirroredRun extends LiveRun {
  #state: RunState;

  constructor(database: Database, id: string, plan: Plan) {
    super(database, id, plan);
    this.#state = initialState(plan);
    this.catchUp();
  }

  get state(): RunState {
    return this.#state;
  }

  catchUp(): RunEvent[] {
    const events = readEvents(this.database, this.id, this.#state.seq);
    this.#state = replay(this.plan, events, this.#state);
    return events;
  }
}
