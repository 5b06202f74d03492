import type { RunEvent, RunState } from '@farero/workflows';
import type { Database } from '../database/database.ts';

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
): Extract<RunEvent, { type: Type }>[] {
  return database
    .statement<{ body: string }>('SELECT body FROM events WHERE run = ? AND type = ? ORDER BY seq')
    .all(run, type)
    .map(({ body }) => JSON.parse(body) as Extract<RunEvent, { type: Type }>);
}

/** The state's shape is private to an engine version, so another version replays from the start. */
export function readCheckpoint(database: Database, run: string, engine: string): RunState | undefined {
  const row = database
    .statement<{ state: string }>('SELECT state FROM checkpoints WHERE run = ? AND engine = ?')
    .get(run, engine);
  return row && (JSON.parse(row.state) as RunState);
}

export function readLastSeq(database: Database, run: string): number {
  const last = database.statement<{ seq: number | null }>('SELECT max(seq) AS seq FROM events WHERE run = ?');
  return last.get(run)?.seq ?? 0;
}
