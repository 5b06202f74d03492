import { groupBy } from '@farero/base';
import type { Session } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';
import type { AttemptRow, QuestionRow, TaskRow } from './task-row.ts';

const TASK_COLUMNS = `id, role, parent, maker, continues, conversation, status, prompt, report, error, work,
  ended_seq AS endedSeq, started_at AS startedAt, ended_at AS endedAt`;
const ATTEMPT_COLUMNS =
  'task, number, model, session, confirmed_model AS confirmedModel, outcome, error, usage';

// Without statistics SQLite prefers the primary key, and would read every task of the run.
const OF_PARENT = 'FROM tasks INDEXED BY children WHERE run = ? AND parent = ?';
const ENDED = `${OF_PARENT} AND ended_seq > ? AND ended_seq <= ?`;
// With a bare parameter as its limit, SQLite plans a statement again each time that it runs.
const LIMIT = 'LIMIT +?';

/** The children of `parent` that ended after one event, and no later than another. */
export interface EndedRange {
  parent: string;
  after: number;
  through?: number;
}

/** Reads the tasks of one run. Lists are oldest first. */
export class TaskRows {
  readonly #database: Database;
  readonly #run: string;

  constructor(database: Database, run: string) {
    this.#database = database;
    this.#run = run;
  }

  all(): TaskRow[] {
    return this.#tasks('FROM tasks WHERE run = ? ORDER BY created_seq');
  }

  live(): TaskRow[] {
    return this.#tasks('FROM tasks WHERE run = ? AND ended_seq IS NULL ORDER BY created_seq');
  }

  get(id: string): TaskRow | undefined {
    return this.#tasks('FROM tasks WHERE run = ? AND id = ?', id)[0];
  }

  children(parent: string, { offset, limit }: { offset: number; limit: number }): TaskRow[] {
    return this.#tasks(`${OF_PARENT} ORDER BY created_seq ${LIMIT} OFFSET ?`, parent, limit, offset);
  }

  childrenWithPrompt(parent: string, digest: string): TaskRow[] {
    return this.#tasks(`${OF_PARENT} AND prompt = ? ORDER BY created_seq`, parent, digest);
  }

  openChildren(parent: string): TaskRow[] {
    return this.#tasks(`${OF_PARENT} AND ended_seq IS NULL ORDER BY created_seq`, parent);
  }

  /** The first or last `limit` children to end, in the order that they ended. */
  firstEnded({ parent, after, through = Infinity }: EndedRange, limit: number): TaskRow[] {
    return this.#tasks(`${ENDED} ORDER BY ended_seq ${LIMIT}`, parent, after, through, limit);
  }

  lastEnded({ parent, after, through = Infinity }: EndedRange, limit: number): TaskRow[] {
    return this.#tasks(`${ENDED} ORDER BY ended_seq DESC ${LIMIT}`, parent, after, through, limit).reverse();
  }

  countEnded({ parent, after, through = Infinity }: EndedRange): number {
    const sql = `SELECT count(*) ${ENDED}`;
    return readColumn<number>(this.#database, sql, this.#run, parent, after, through)[0] ?? 0;
  }

  /** The last session that an agent held for the task. */
  lastSession(task: string): Session | undefined {
    const last = this.attempts(task).findLast((attempt) => attempt.session !== undefined);
    return last?.session === undefined ? undefined : { id: last.session, model: last.model };
  }

  attempts(task: string): AttemptRow[] {
    return this.#attempts('AND task = ? ORDER BY number', task);
  }

  /** The attempts of every task that has any, in one query. */
  attemptsByTask(): Map<string, AttemptRow[]> {
    return groupBy(this.#attempts('ORDER BY task, number'), ({ task }) => task);
  }

  /** What each attempt in one of an agent's sessions used. */
  sessionUsage(conversation: string, session: string): AttemptRow['usage'][] {
    const sql = `SELECT usage FROM attempts JOIN tasks ON tasks.run = attempts.run AND id = task
      WHERE attempts.run = ? AND session = ? AND conversation = ?`;
    return readColumn(this.#database, sql, this.#run, session, conversation).map(
      (usage) => JSON.parse(usage) as AttemptRow['usage'],
    );
  }

  questions(): QuestionRow[] {
    const sql = 'SELECT id, task, text, answer, call, granted FROM questions WHERE run = ? ORDER BY seq';
    return readRows(this.#database, [], sql, this.#run);
  }

  #tasks(from: string, ...values: unknown[]): TaskRow[] {
    return readRows(
      this.#database,
      ['error', 'work'],
      `SELECT ${TASK_COLUMNS} ${from}`,
      this.#run,
      ...values,
    );
  }

  #attempts(clause: string, ...values: unknown[]): AttemptRow[] {
    const sql = `SELECT ${ATTEMPT_COLUMNS} FROM attempts WHERE run = ? ${clause}`;
    return readRows(this.#database, ['model', 'error', 'usage'], sql, this.#run, ...values);
  }
}
