import type { RunEvent } from '@farero/workflows';
import Sqlite from 'better-sqlite3';

/** The one run of a site's store. */
export interface StoredRun {
  id: string;
  /** As stored: `running` with no owner is what the CLI calls `interrupted`. */
  status: string;
  /** Raised by each new owner. */
  epoch: number;
  events: RunEvent[];
}

export function readStoredRun(file: string): StoredRun | undefined {
  return read(file, (database) => {
    const run = database.prepare<[], Omit<StoredRun, 'events'>>('SELECT id, status, epoch FROM runs').get();
    const bodies = database.prepare<[], string>('SELECT body FROM events ORDER BY seq').pluck().all();
    return run && { ...run, events: bodies.map((body) => JSON.parse(body) as RunEvent) };
  });
}

export function countEvents(file: string): number {
  return read(
    file,
    (database) => database.prepare<[], number>('SELECT count(*) FROM events').pluck().get() ?? 0,
  );
}

/** `ok`, or what SQLite finds wrong. */
export function checkIntegrity(file: string): string {
  try {
    return read(file, (database) => database.prepare('PRAGMA integrity_check').pluck().all().join('; '));
  } catch (error) {
    if (error instanceof Sqlite.SqliteError) return error.message;
    throw error;
  }
}

/** Not through farero, and read-only, so that a dead owner's write-ahead log is left for the next to recover. */
function read<T>(file: string, work: (database: Sqlite.Database) => T): T {
  const database = new Sqlite(file, { readonly: true, timeout: 30_000 });
  try {
    return database.transaction(work)(database);
  } finally {
    database.close();
  }
}
