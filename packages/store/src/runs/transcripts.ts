import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';

/** `entry` is stored as JSON. One that has `open` set is a tool call that is running, which a later row replaces. */
export interface TranscriptRow<Entry> {
  task: string;
  attempt: number;
  at: number;
  entry: Entry;
}

/** A later row has a higher number. */
export type NumberedRow<Entry> = TranscriptRow<Entry> & { number: number };

/**
 * Adds rows, and gives their numbers. `replaced` are the numbers of earlier rows for which these stand.
 * They are deleted last, since SQLite would give the highest number out again, and a follower would miss that row.
 */
export function appendTranscript(
  database: Database,
  run: string,
  rows: readonly TranscriptRow<object>[],
  replaced: readonly number[] = [],
): number[] {
  const insert = database.statement(
    'INSERT INTO transcript (run, task, attempt, at, entry) VALUES (?, ?, ?, ?, ?)',
  );
  return database.join(() => {
    const numbers = rows.map(({ task, attempt, at, entry }) =>
      Number(insert.run(run, task, attempt, at, JSON.stringify(entry)).lastInsertRowid),
    );
    // After a rollback a number may have gone to another row, and only that of a running call can be replaced.
    const remove = `DELETE FROM transcript WHERE number = ? AND run = ? AND entry ->> 'open'`;
    for (const number of replaced) database.statement(remove).run(number, run);
    return numbers;
  });
}

const OF_TASK = 'SELECT task, attempt, at, entry FROM transcript WHERE run = ? AND task = ?';

/** A task's entries, oldest first; with `last`, only that many from the end. */
export function readTranscript<Entry>(
  database: Database,
  run: string,
  task: string,
  last = -1,
): TranscriptRow<Entry>[] {
  const sql = `${OF_TASK} ORDER BY number DESC LIMIT ?`;
  return readRows<TranscriptRow<Entry>>(database, ['entry'], sql, run, task, last).reverse();
}

/** Pages count from 0. With none, or one past the end, it is the last. */
export function readTranscriptPage<Entry>(
  database: Database,
  run: string,
  task: string,
  { page: wanted = Infinity, size }: { page?: number; size: number },
): { rows: TranscriptRow<Entry>[]; page: number; pages: number } {
  return database.read(() => {
    const [count = 0] = readColumn<number>(
      database,
      'SELECT count(*) FROM transcript WHERE run = ? AND task = ?',
      run,
      task,
    );
    const pages = Math.max(1, Math.ceil(count / size));
    const page = Math.min(wanted, pages - 1);
    const sql = `${OF_TASK} ORDER BY number LIMIT ? OFFSET ?`;
    return { rows: readRows(database, ['entry'], sql, run, task, size, page * size), page, pages };
  });
}

/** Reads a run's rows in the order in which they were stored, each once. A read looks only at rows that are new. */
export class TranscriptCursor<Entry> {
  readonly #database: Database;
  readonly #run: string;
  /** The number of the last row that was given. */
  #given: number | undefined;
  /** The last row of any run that was looked at. */
  #passed: { number: number; run: string } | undefined;

  constructor(database: Database, run: string) {
    this.#database = database;
    this.#run = run;
  }

  /** Fewer than `limit` rows means that there are no more for now. */
  next(limit: number): NumberedRow<Entry>[] {
    const database = this.#database;
    // The index by task would have every row of the run read and sorted.
    const sql = `SELECT number, task, attempt, at, entry FROM transcript NOT INDEXED
      WHERE number > ? AND run = ? ORDER BY number LIMIT ?`;
    const newest = 'SELECT number, run FROM transcript ORDER BY number DESC LIMIT 1';
    return database.read(() => {
      const rows = readRows<NumberedRow<Entry>>(database, ['entry'], sql, this.#start(), this.#run, limit);
      this.#given = rows.at(-1)?.number ?? this.#given;
      this.#passed =
        rows.length < limit ? database.statement<{ number: number; run: string }>(newest).get() : undefined;
      return rows;
    });
  }

  #start(): number {
    if (this.#passed) {
      // If another run's last rows were pruned, their numbers are given out again.
      const { number, run } = this.#passed;
      const [found] = readColumn(this.#database, 'SELECT run FROM transcript WHERE number = ?', number);
      if (found === run) return number;
    }
    const beforeFirst = `SELECT coalesce(
      (SELECT min(number) - 1 FROM transcript INDEXED BY transcript_of_task WHERE run = ?),
      (SELECT max(number) FROM transcript), 0)`;
    return this.#given ?? readColumn<number>(this.#database, beforeFirst, this.#run)[0] ?? 0;
  }
}
