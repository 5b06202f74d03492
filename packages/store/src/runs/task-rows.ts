import type { Session } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { decodeRow } from './decode-row.ts';
import {
  ATTEMPT_COLUMNS,
  TASK_COLUMNS,
  toAttemptRow,
  toTaskRow,
  type AttemptRow,
  type TaskRow,
} from './task-row.ts';

export interface QuestionRow {
  id: string;
  task: string;
  /** Digests of texts. */
  text: string;
  answer?: string;
  /** Present if it asks for permission to make a tool call. */
  call?: string;
  granted?: 1;
}

// Without statistics SQLite prefers the primary key, and would read every task of the run.
const OF_PARENT = 'FROM tasks INDEXED BY children WHERE run = ? AND parent = ?';
const ENDED = `${OF_PARENT} AND ended_seq > ? AND ended_seq <= ?`;
// With a bare parameter here, SQLite compiles the statement again at each use.
const LIMIT = 'LIMIT ? + 0';

const SELECT = {
  all: `SELECT ${TASK_COLUMNS} FROM tasks WHERE run = ? ORDER BY created_seq`,
  live: `SELECT ${TASK_COLUMNS} FROM tasks WHERE run = ? AND ended_seq IS NULL ORDER BY created_seq`,
  one: `SELECT ${TASK_COLUMNS} FROM tasks WHERE run = ? AND id = ?`,
  page: `SELECT ${TASK_COLUMNS} ${OF_PARENT} ORDER BY created_seq ${LIMIT} OFFSET ?`,
  withPrompt: `SELECT ${TASK_COLUMNS} ${OF_PARENT} AND prompt = ? ORDER BY created_seq`,
  open: `SELECT ${TASK_COLUMNS} ${OF_PARENT} AND ended_seq IS NULL ORDER BY created_seq`,
  firstEnded: `SELECT ${TASK_COLUMNS} ${ENDED} ORDER BY ended_seq ${LIMIT}`,
  lastEnded: `SELECT ${TASK_COLUMNS} ${ENDED} ORDER BY ended_seq DESC ${LIMIT}`,
  countEnded: `SELECT count(*) AS count ${ENDED}`,
  attempts: `SELECT ${ATTEMPT_COLUMNS} FROM attempts WHERE run = ? AND task = ? ORDER BY number`,
  allAttempts: `SELECT ${ATTEMPT_COLUMNS} FROM attempts WHERE run = ? ORDER BY task, number`,
};

/** The children of `parent` that ended after one event, and no later than another. */
export interface Ended {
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
    return this.#tasks(SELECT.all);
  }

  live(): TaskRow[] {
    return this.#tasks(SELECT.live);
  }

  get(id: string): TaskRow | undefined {
    return this.#tasks(SELECT.one, id)[0];
  }

  children(parent: string, { offset, limit }: { offset: number; limit: number }): TaskRow[] {
    return this.#tasks(SELECT.page, parent, limit, offset);
  }

  childrenWithPrompt(parent: string, digest: string): TaskRow[] {
    return this.#tasks(SELECT.withPrompt, parent, digest);
  }

  openChildren(parent: string): TaskRow[] {
    return this.#tasks(SELECT.open, parent);
  }

  /** In the order that they ended, as is `lastEnded`. */
  firstEnded({ parent, after, through = Infinity }: Ended, limit: number): TaskRow[] {
    return this.#tasks(SELECT.firstEnded, parent, after, through, limit);
  }

  lastEnded({ parent, after, through = Infinity }: Ended, limit: number): TaskRow[] {
    return this.#tasks(SELECT.lastEnded, parent, after, through, limit).reverse();
  }

  countEnded({ parent, after, through = Infinity }: Ended): number {
    const count = this.#database.statement<{ count: number }>(SELECT.countEnded);
    return count.get(this.#run, parent, after, through)?.count ?? 0;
  }

  /** The last session that an agent held for the task. */
  lastSession(task: string): Session | undefined {
    const last = this.attempts(task).findLast((attempt) => attempt.session !== undefined);
    return last?.session === undefined ? undefined : { id: last.session, model: last.model };
  }

  attempts(task: string): AttemptRow[] {
    return this.#database.statement<unknown[]>(SELECT.attempts).tuples(this.#run, task).map(toAttemptRow);
  }

  /** Those of every task that has any, in one query. */
  attemptsByTask(): Map<string, AttemptRow[]> {
    const byTask = new Map<string, AttemptRow[]>();
    for (const values of this.#database.statement<unknown[]>(SELECT.allAttempts).tuples(this.#run)) {
      const attempt = toAttemptRow(values);
      const others = byTask.get(attempt.task);
      if (others) others.push(attempt);
      else byTask.set(attempt.task, [attempt]);
    }
    return byTask;
  }

  /** What each attempt in one of an agent's sessions used. */
  sessionUsage(conversation: string, session: string): AttemptRow['usage'][] {
    return this.#database
      .statement<{ usage: string }>(
        `SELECT usage FROM attempts JOIN tasks ON tasks.run = attempts.run AND id = task
         WHERE attempts.run = ? AND session = ? AND conversation = ?`,
      )
      .all(this.#run, session, conversation)
      .map(({ usage }) => JSON.parse(usage) as AttemptRow['usage']);
  }

  questions(): QuestionRow[] {
    return this.#database
      .statement<object>(
        'SELECT id, task, text, answer, call, granted FROM questions WHERE run = ? ORDER BY seq',
      )
      .all(this.#run)
      .map((row) => decodeRow(row, []) as QuestionRow);
  }

  #tasks(sql: string, ...parameters: unknown[]): TaskRow[] {
    return this.#database
      .statement<unknown[]>(sql)
      .tuples(this.#run, ...parameters)
      .map(toTaskRow);
  }
}
