import type { Database } from '../database/database.ts';

/** The store keeps an entry as it is given, and does not look inside. */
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

/** A task's entries, oldest first; with `last`, only that many from the end. */
export function readTranscript<Entry>(
  database: Database,
  run: string,
  task: string,
  last = -1,
): TranscriptRow<Entry>[] {
  return database
    .statement<TranscriptRow<string>>(
      'SELECT task, attempt, at, entry FROM transcript WHERE run = ? AND task = ? ORDER BY number DESC LIMIT ?',
    )
    .all(run, task, last)
    .reverse()
    .map(decode<Entry>);
}

export function readTranscriptPage<Entry>(
  database: Database,
  run: string,
  task: string,
  { offset, limit }: { offset: number; limit: number },
): TranscriptRow<Entry>[] {
  return database
    .statement<TranscriptRow<string>>(
      'SELECT task, attempt, at, entry FROM transcript WHERE run = ? AND task = ? ORDER BY number LIMIT ? OFFSET ?',
    )
    .all(run, task, limit, offset)
    .map(decode<Entry>);
}

function decode<Entry>(row: TranscriptRow<string>): TranscriptRow<Entry> {
  return { ...row, entry: JSON.parse(row.entry) as Entry };
}
