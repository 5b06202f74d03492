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
  ROOT_TASK,
  STATE_VERSION,
  type Decision,
  type Input,
  type Plan,
  type RunState,
  type Session,
} from '@farero/workflows';
import { engineVersion } from '../version.ts';
import { earlierRuns, type EarlierRun, type RunRecords } from './earlier-runs.ts';

const CHECKPOINT_FORMAT = `${engineVersion}/${STATE_VERSION}`;

/** A run whose lock this process holds: its state, and the only way to change it. */
export class OwnedRun implements RunRecords {
  readonly id: string;
  readonly plan: Plan;
  readonly database: Database;
  readonly tasks: TaskRows;
  /** The runs that it follows up, the latest first. */
  readonly earlier: EarlierRun[];
  readonly #journal: Journal;
  #state: RunState;

  /** The plan and the first events are stored together or not at all. */
  static create(database: Database, id: string, plan: Plan): [OwnedRun, Decision] {
    return database.write(() => {
      const journal = Journal.create(database, id, plan, CHECKPOINT_FORMAT);
      const run = new OwnedRun(database, id, plan, journal, initialState(plan));
      const objective = nameText(plan.objective);
      return [
        run,
        run.commit({ type: 'start', objective: objective.ref, session: run.#inheritedSession() }, [
          objective,
        ]),
      ];
    });
  }

  static takeOver(database: Database, id: string, plan: Plan): OwnedRun {
    const journal = Journal.takeOver(database, id, CHECKPOINT_FORMAT);
    const checkpoint = readCheckpoint(database, id, CHECKPOINT_FORMAT);
    const state = replay(plan, readEvents(database, id, checkpoint?.seq), checkpoint);
    return new OwnedRun(database, id, plan, journal, state);
  }

  private constructor(database: Database, id: string, plan: Plan, journal: Journal, state: RunState) {
    this.id = id;
    this.plan = plan;
    this.database = database;
    this.tasks = new TaskRows(database, id);
    this.earlier = earlierRuns(database, plan);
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

  /** What an agent has reported so far for one of its sessions. The root's may go back to earlier runs. */
  sessionCost(conversation: string, session: string): number {
    return [this, ...this.earlier].reduce(
      (sum, { tasks }) => sum + tasks.sessionCost(conversation, session),
      0,
    );
  }

  /** A task stays on its session's model, so a session is dropped if the person has just chosen another. */
  #inheritedSession(): Session | undefined {
    const [previous] = this.earlier;
    const [now, before] = [this.plan, previous?.plan].map((plan) => JSON.stringify(plan?.roles[0].models[0]));
    return now === before ? previous?.tasks.lastSession(ROOT_TASK) : undefined;
  }
}
