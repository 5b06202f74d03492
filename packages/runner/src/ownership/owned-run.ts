import { Journal, hashText, readState, type Database, type Text } from '@farero/store';
import {
  decide,
  initialState,
  ROOT_TASK,
  type Decision,
  type Input,
  type Plan,
  type RunState,
  type Session,
} from '@farero/workflows';
import { inheritFindings } from '../findings/inherit.ts';
import type { Clock } from '../host/clock.ts';
import { LiveRun } from '../host/live-run.ts';

/** A run whose lock this process holds: its state, and the only way to change it. */
export class OwnedRun extends LiveRun {
  readonly #journal: Journal;
  readonly #clock: Clock;
  #state: RunState;
  readonly #unstored: (Decision & { texts: Text[] })[] = [];

  /** The plan and the first events are stored together or not at all. */
  static create(
    database: Database,
    id: string,
    plan: Plan,
    clock: Clock,
    mayWait?: boolean,
  ): [OwnedRun, Decision] {
    return database.write(() => {
      const journal = Journal.create(database, id, plan);
      const run = new OwnedRun(database, id, plan, clock, journal, initialState(plan));
      const objective = hashText(plan.objective);
      const session = run.#inheritedSession();
      const { findings, texts } = inheritFindings(run.earlier[0]);
      const start: Input = { type: 'start', objective: objective.ref, session, mayWait, findings };
      const first = run.decide(start, [objective, ...texts]);
      run.store();
      return [run, first];
    });
  }

  static takeOver(database: Database, id: string, plan: Plan, clock: Clock): OwnedRun {
    const journal = Journal.takeOver(database, id);
    return new OwnedRun(database, id, plan, clock, journal, readState(database, id, plan));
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

  /** The state after the stored decisions, so it always agrees with the database. */
  get state(): RunState {
    return this.#state;
  }

  /** Decides an input, which refers to `texts`. Do nothing about the decision until `store` has stored it. */
  decide(input: Input, texts: Text[] = []): Decision {
    const before = this.#unstored.at(-1)?.state ?? this.#state;
    const decision = decide(this.plan, before, input, this.#clock.now());
    this.#unstored.push({ texts, ...decision });
    return decision;
  }

  /**
   * Stores the decisions since the last call in one transaction, in which `alongside` runs too.
   * Gives them as one decision, or nothing if there were none.
   */
  store(alongside?: () => void): Decision | undefined {
    const decisions = this.#unstored.splice(0);
    const last = decisions.at(-1);
    if (last === undefined) return undefined;
    this.database.write(() => {
      for (const decision of decisions) this.#journal.append(decision);
      alongside?.();
    });
    this.#state = last.state;
    return {
      ...last,
      events: decisions.flatMap(({ events }) => events),
      effects: decisions.flatMap(({ effects }) => effects),
    };
  }

  /** The session that a follow-up's root resumes. A session is tied to its model, so there is none if the model changed. */
  #inheritedSession(): Session | undefined {
    const [previous] = this.earlier;
    const [now, before] = [this.plan, previous?.plan].map((plan) => JSON.stringify(plan?.roles[0].models[0]));
    return now === before ? previous?.tasks.lastSession(ROOT_TASK) : undefined;
  }
}
