import type { EventOf, RunEvent } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';

export type StoredEvent = RunEvent & { version: number; hash: string };

/** Up to `limit` events that come after event `after`. */
export function readEvents(database: Database, run: string, after = 0, limit = -1): StoredEvent[] {
  return database
    .statement<{ body: string; version: number; hash: string }>(
      'SELECT body, version, hash FROM events WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?',
    )
    .all(run, after, limit)
    .map(({ body, version, hash }) => ({ ...(JSON.parse(body) as RunEvent), version, hash }));
}

export function readEventsOfType<Type extends RunEvent['type']>(
  database: Database,
  run: string,
  type: Type,
): (RunEvent & EventOf<Type>)[] {
  const sql = 'SELECT body FROM events WHERE run = ? AND type = ? ORDER BY seq';
  return readColumn(database, sql, run, type).map((body) => JSON.parse(body) as RunEvent & EventOf<Type>);
}

export function readLastSeq(database: Database, run: string): number {
  return readColumn<number | null>(database, 'SELECT max(seq) FROM events WHERE run = ?', run)[0] ?? 0;
}
