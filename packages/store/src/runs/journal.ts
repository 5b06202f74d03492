import { FareroError } from '@farero/base';
import { NO_USAGE, type Plan, type RunEvent, type RunState } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';
import { saveCheckpoint } from './checkpoints.ts';
import { headingOf } from './heading.ts';
import { project } from './projections.ts';
import { hashText, saveText, sha256, type Text } from './texts.ts';

/** Raise it only with a migration, so that an older release refuses the store. */
const EVENT_VERSION = 1;
const CHECKPOINT_EVERY = 500;
const TITLE_LENGTH = 200;

/** One decision: its events, the texts they name, and the state they lead to. */
export interface Commit {
  events: RunEvent[];
  texts: Text[];
  /** Absent for a mirror, which keeps no checkpoint. */
  state?: RunState;
}

/** Chains an event to `before`: the hash of the event before it, or for the first one the plan's digest. */
export function hashEvent(before: string, version: number, body: string): string {
  return sha256(`${before}\n${version}\n${body}`);
}

/** Appends to a run's journal. Only the holder of the run's lock may use it. */
export class Journal {
  readonly #database: Database;
  readonly #run: string;
  readonly #epoch: number;

  /** Stores a new run. Call it in the transaction of the first `append`. */
  static create(database: Database, run: string, plan: Plan): Journal {
    const stored = hashText(JSON.stringify(plan));
    // `runs verify` derives the title again and compares it, so this must not change.
    const title = plan.objective.trim().slice(0, TITLE_LENGTH);
    const { lastInsertRowid: number } = database
      .statement(
        `INSERT INTO runs (id, plan, continues, epoch, workflow, title, status, started_at, task_count, usage, limits,
           repository, repeats, fixes, heading)
         VALUES (?, ?, ?, 1, ?, ?, 'running', 0, 0, ?, ?, ?, ?, ?, ?)`,
      )
      .run(
        run,
        stored.ref.digest,
        plan.continues?.run,
        plan.workflow,
        title,
        JSON.stringify(NO_USAGE),
        JSON.stringify(plan.limits),
        plan.workspace.root ?? plan.workspace.path,
        plan.repeats,
        plan.fixes,
        JSON.stringify(headingOf(plan)),
      );
    for (const label of Object.entries(plan.labels ?? {}))
      database.statement('INSERT INTO run_labels VALUES (?, ?, ?)').run(number, ...label);
    database.statement('INSERT INTO search_backlog (number) VALUES (?)').run(number);
    saveText(database, run, stored);
    return new Journal(database, run, 1);
  }

  /** Takes over a run. From now on, an earlier owner that has not noticed losing its lock cannot append. */
  static takeOver(database: Database, run: string): Journal {
    const raise = 'UPDATE runs SET epoch = epoch + 1 WHERE id = ? RETURNING epoch';
    const [epoch = 0] = database.write(() => readColumn<number>(database, raise, run));
    return new Journal(database, run, epoch);
  }

  /** A mirror is never taken over: all who write to it copy the same events. */
  static ofMirror(database: Database, run: string): Journal {
    return new Journal(database, run, 1);
  }

  private constructor(database: Database, run: string, epoch: number) {
    this.#database = database;
    this.#run = run;
    this.#epoch = epoch;
  }

  append({ events, texts, state }: Commit): void {
    if (events.length === 0) return;
    this.#database.join(() => {
      let hash = this.#lastHash();
      for (const text of texts) saveText(this.#database, this.#run, text);
      for (const event of events) {
        const body = JSON.stringify(event);
        hash = hashEvent(hash, EVENT_VERSION, body);
        this.#database
          .statement('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)')
          .run(this.#run, event.seq, EVENT_VERSION, event.type, body, hash);
        project(this.#database, this.#run, event);
      }
      if (state && events.some((event) => event.seq % CHECKPOINT_EVERY === 0))
        saveCheckpoint(this.#database, this.#run, state);
    });
  }

  #lastHash(): string {
    const sql = `SELECT coalesce((SELECT hash FROM events WHERE run = runs.id ORDER BY seq DESC LIMIT 1), plan) AS hash
      FROM runs WHERE id = ? AND epoch = ?`;
    const [hash] = readColumn(this.#database, sql, this.#run, this.#epoch);
    if (hash !== undefined) return hash;
    throw new FareroError('uncertain', 'run-taken-over', `Another process has taken over run ${this.#run}.`, {
      hint: `See how it ends: farero runs wait ${this.#run}`,
    });
  }
}
