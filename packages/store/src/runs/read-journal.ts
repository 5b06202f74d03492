import type { EventOf, RunEvent, RunState } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';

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

/** The state's shape is private to an engine version, so another version replays from the start. */
export function readCheckpoint(database: Database, run: string, engine: string): RunState | undefined {
  const sql = 'SELECT state FROM checkpoints WHERE run = ? AND engine = ?';
  return readRows<{ state: RunState }>(database, ['state'], sql, run, engine)[0]?.state;
}

export function readLastSeq(database: Database, run: string): number {
  return readColumn<number | null>(database, 'SELECT max(seq) FROM events WHERE run = ?', run)[0] ?? 0;
}
