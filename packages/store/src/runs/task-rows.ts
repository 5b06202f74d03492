import type { ResolvedModel } from '@farero/roles';
import type { Failure, Session, Usage, Work } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { decodeRow } from './decode-row.ts';

export interface TaskRow {
  id: string;
  role: string;
  parent?: string;
  maker?: string;
  continues?: string;
  conversation: string;
  status: 'queued' | 'running' | 'waiting' | 'completed' | 'failed' | 'cancelled';
  /** Digests of texts. */
  prompt: string;
  report?: string;
  error?: Failure | { kind: 'cancelled'; message: string };
  work?: Work;
  endedSeq?: number;
  startedAt?: number;
  endedAt?: number;
}

export interface AttemptRow {
  task: string;
  number: number;
  model: ResolvedModel;
  session?: string;
  confirmedModel?: string;
  outcome: 'running' | 'completed' | 'failed' | 'cancelled' | 'suspended' | 'interrupted';
  error?: Failure;
  usage: Usage;
}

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

/** Reads the tasks of one run. Lists are oldest first. */
export class TaskRows {
  readonly #database: Database;
  readonly #run: string;

  constructor(database: Database, run: string) {
    this.#database = database;
    this.#run = run;
  }

  all(): TaskRow[] {
    return this.#tasks('ORDER BY created_seq');
  }

  get(id: string): TaskRow | undefined {
    return this.#tasks('AND id = ?', id)[0];
  }

  children(parent: string): TaskRow[] {
    return this.#tasks('AND parent = ? ORDER BY created_seq', parent);
  }

  childrenWithPrompt(parent: string, digest: string): TaskRow[] {
    return this.#tasks('AND parent = ? AND prompt = ? ORDER BY created_seq', parent, digest);
  }

  openChildren(parent: string): TaskRow[] {
    return this.#tasks('AND parent = ? AND ended_seq IS NULL ORDER BY created_seq', parent);
  }

  /** In the order that they ended. */
  childrenEndedAfter(parent: string, seq: number): TaskRow[] {
    return this.#tasks('AND parent = ? AND ended_seq > ? ORDER BY ended_seq', parent, seq);
  }

  /** The last session that an agent held for the task. */
  lastSession(task: string): Session | undefined {
    const last = this.attempts(task).findLast((attempt) => attempt.session !== undefined);
    return last?.session === undefined ? undefined : { id: last.session, model: last.model };
  }

  attempts(task: string): AttemptRow[] {
    return this.#database
      .statement<object>(
        `SELECT task, number, model, session, confirmed_model AS confirmedModel, outcome, error, usage
         FROM attempts WHERE run = ? AND task = ? ORDER BY number`,
      )
      .all(this.#run, task)
      .map((row) => decodeRow(row, ['model', 'error', 'usage']) as AttemptRow);
  }

  /** The cost that an agent has reported so far for one of its sessions, in US dollars. */
  sessionCost(conversation: string, session: string): number {
    const row = this.#database
      .statement<{ cost: number }>(
        `SELECT total(usage ->> 'cost') AS cost FROM attempts JOIN tasks ON tasks.run = attempts.run AND id = task
         WHERE attempts.run = ? AND session = ? AND conversation = ? AND usage ->> 'costSource' = 'reported'`,
      )
      .get(this.#run, session, conversation);
    return row?.cost ?? 0;
  }

  questions(): QuestionRow[] {
    return this.#database
      .statement<object>(
        'SELECT id, task, text, answer, call, granted FROM questions WHERE run = ? ORDER BY seq',
      )
      .all(this.#run)
      .map((row) => decodeRow(row, []) as QuestionRow);
  }

  #tasks(clause: string, ...parameters: unknown[]): TaskRow[] {
    // Without statistics SQLite prefers the primary key, and would read every task of the run.
    const index = clause.includes('parent') ? 'INDEXED BY children' : '';
    return this.#database
      .statement<object>(
        `SELECT id, role, parent, maker, continues, conversation, status, prompt, report, error, work,
           ended_seq AS endedSeq, started_at AS startedAt, ended_at AS endedAt
         FROM tasks ${index} WHERE run = ? ${clause}`,
      )
      .all(this.#run, ...parameters)
      .map((row) => decodeRow(row, ['error', 'work']) as TaskRow);
  }
}
