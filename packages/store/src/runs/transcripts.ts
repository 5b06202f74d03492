import type { Database } from '../database/database.ts';
import { readRows } from '../database/queries.ts';

/** `entry` is stored as opaque JSON. */
export interface TranscriptRow<Entry> {
  task: string;
  attempt: number;
  at: number;
  entry: Entry;
}

export function appendTranscript(
  database: Database,
  run: string,
  rows: readonly TranscriptRow<object>[],
): void {
  const insert = database.statement(
    'INSERT INTO transcript (run, task, attempt, at, entry) VALUES (?, ?, ?, ?, ?)',
  );
  database.join(() => {
    for (const { task, attempt, at, entry } of rows)
      insert.run(run, task, attempt, at, JSON.stringify(entry));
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

export function readTranscriptPage<Entry>(
  database: Database,
  run: string,
  task: string,
  { offset, limit }: { offset: number; limit: number },
): TranscriptRow<Entry>[] {
  return readRows(
    database,
    ['entry'],
    `${OF_TASK} ORDER BY number LIMIT ? OFFSET ?`,
    run,
    task,
    limit,
    offset,
  );
}
