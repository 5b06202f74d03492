import { engineVersion } from '@farero/base';
import { Journal, hashText, readCheckpoint, readEvents, type Database, type Text } from '@farero/store';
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
import { inheritFindings } from '../findings/inherit.ts';
import type { Clock } from '../host/clock.ts';
import { LiveRun } from '../host/live-run.ts';

const CHECKPOINT_FORMAT = `${engineVersion}/${STATE_VERSION}`;

/** A run whose lock this process holds: its state, and the only way to change it. */
export class OwnedRun extends LiveRun {
  readonly #journal: Journal;
  readonly #clock: Clock;
  #state: RunState;

  /** The plan and the first events are stored together or not at all. */
  static create(
    database: Database,
    id: string,
    plan: Plan,
    clock: Clock,
    mayWait?: boolean,
  ): [OwnedRun, Decision] {
    return database.write(() => {
      const journal = Journal.create(database, id, plan, CHECKPOINT_FORMAT);
      const run = new OwnedRun(database, id, plan, clock, journal, initialState(plan));
      const objective = hashText(plan.objective);
      const session = run.#inheritedSession();
      const { findings, texts } = inheritFindings(run.earlier[0]);
      const start: Input = { type: 'start', objective: objective.ref, session, mayWait, findings };
      return [run, run.commit(start, [objective, ...texts])];
    });
  }

  static takeOver(database: Database, id: string, plan: Plan, clock: Clock): OwnedRun {
    const journal = Journal.takeOver(database, id, CHECKPOINT_FORMAT);
    const checkpoint = readCheckpoint(database, id, CHECKPOINT_FORMAT);
    const state = replay(plan, readEvents(database, id, checkpoint?.seq), checkpoint);
    return new OwnedRun(database, id, plan, clock, journal, state);
  }

  private constructor(
    database: Database,
    id: string,
    plan: Plan,
    clock: Clock,
    journal: Journal,
    state: RunState,
  ) {
    super(database, id, plan);
    this.#journal = journal;
    this.#clock = clock;
    this.#state = state;
  }

  get state(): RunState {
    return this.#state;
  }

  /** Decides an input and stores its events, with the `texts` that it refers to. `alongside` runs in that transaction. */
  commit(input: Input, texts: Text[] = [], alongside?: (decision: Decision) => void): Decision {
    const decision = decide(this.plan, this.#state, input, this.#clock.now());
    this.database.write(() => {
      this.#journal.append({ events: decision.events, state: decision.state, texts });
      alongside?.(decision);
    });
    this.#state = decision.state;
    return decision;
  }

  /** The session that a follow-up's root resumes. A session is tied to its model, so there is none if the model changed. */
  #inheritedSession(): Session | undefined {
    const [previous] = this.earlier;
    const [now, before] = [this.plan, previous?.plan].map((plan) => JSON.stringify(plan?.roles[0].models[0]));
    return now === before ? previous?.tasks.lastSession(ROOT_TASK) : undefined;
  }
}
