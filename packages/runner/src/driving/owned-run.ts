import {
  Journal,
  nameText,
  readCheckpoint,
  readEvents,
  readText,
  TaskRows,
  type Database,
  type Text,
} from '@farero/store';
import {
  decide,
  initialState,
  replay,
  type Decision,
  type Input,
  type Plan,
  type RunState,
} from '@farero/workflows';
import { engineVersion } from '../version.ts';

/** A run whose lock this process holds: its state, and the only way to change it. */
export class OwnedRun {
  readonly id: string;
  readonly plan: Plan;
  readonly database: Database;
  readonly tasks: TaskRows;
  readonly #journal: Journal;
  #state: RunState;

  /** The plan and the first events are stored together or not at all. */
  static create(database: Database, id: string, plan: Plan): [OwnedRun, Decision] {
    return database.write(() => {
      const journal = Journal.create(database, id, plan, engineVersion);
      const run = new OwnedRun(database, id, plan, journal, initialState(plan));
      const objective = nameText(plan.objective);
      return [run, run.commit({ type: 'start', objective: objective.ref }, [objective])];
    });
  }

  static takeOver(database: Database, id: string, plan: Plan): OwnedRun {
    const journal = Journal.takeOver(database, id, engineVersion);
    const checkpoint = readCheckpoint(database, id, engineVersion);
    const state = replay(plan, readEvents(database, id, checkpoint?.seq), checkpoint);
    return new OwnedRun(database, id, plan, journal, state);
  }

  private constructor(database: Database, id: string, plan: Plan, journal: Journal, state: RunState) {
    this.id = id;
    this.plan = plan;
    this.database = database;
    this.tasks = new TaskRows(database, id);
    this.#journal = journal;
    this.#state = state;
  }

  get state(): RunState {
    return this.#state;
  }

  /** Decides and stores. `texts` are those that the input names; `alongside` shares the transaction. */
  commit(input: Input, texts: Text[] = [], alongside?: (decision: Decision) => void): Decision {
    const decision = decide(this.plan, this.#state, input, Date.now());
    this.database.write(() => {
      this.#journal.append({ ...decision, texts });
      alongside?.(decision);
    });
    this.#state = decision.state;
    return decision;
  }

  text(digest: string): string {
    return readText(this.database, this.id, digest);
  }
}
