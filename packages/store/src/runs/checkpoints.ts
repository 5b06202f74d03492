import { engineVersion } from '@farero/base';
import { replay, STATE_VERSION, type Plan, type RunState } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readRows } from '../database/queries.ts';
import { readEvents } from './read-journal.ts';

/** The state's shape is private to a release, so another release ignores the checkpoint and replays from the start. */
const FORMAT = `${engineVersion}/${STATE_VERSION}`;

export function saveCheckpoint(database: Database, run: string, state: RunState): void {
  database
    .statement('INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)')
    .run(run, FORMAT, JSON.stringify(state));
}

/** The state that a run's journal leads to. Only the events after its checkpoint are read. */
export function readState(database: Database, run: string, plan: Plan): RunState {
  const sql = 'SELECT state FROM checkpoints WHERE run = ? AND engine = ?';
  const checkpoint = readRows<{ state: RunState }>(database, ['state'], sql, run, FORMAT)[0]?.state;
  return replay(plan, readEvents(database, run, checkpoint?.seq), checkpoint);
}
