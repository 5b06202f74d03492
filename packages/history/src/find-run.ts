import { FareroError, nearest } from '@farero/base';
import {
  hasOwner,
  isMirror,
  readRun,
  readLatestRunIds,
  readRunIds,
  type Database,
  type RunRow,
  type Store,
} from '@farero/store';
import { waitsForQuota, type Reason } from '@farero/workflows';
import type { RunStatus } from './run-view.ts';

const MAX_SUGGESTION_CANDIDATES = 1000;

/** The id of the run that `name` means: an id, a unique prefix of one, or `last` for the latest of all. */
export function findRun({ database }: Store, name: string): string {
  const ids = idsNamed(database, name);
  const [id] = ids;
  if (id !== undefined && ids.length === 1) return id;
  if (id !== undefined) {
    const message = `More than one run starts with ${name}: ${ids.join(', ')}.`;
    throw new FareroError('usage', 'ambiguous-run', message, { hint: 'Give more of the id.' });
  }
  const recent = readLatestRunIds(database, MAX_SUGGESTION_CANDIDATES);
  if (recent.length === 0) {
    throw new FareroError('usage', 'unknown-run', 'There are no runs yet.', { hint: 'Try one: farero demo' });
  }
  throw unknownRun(name, nearest(name, ['last', ...recent]));
}

function idsNamed(database: Database, name: string): string[] {
  if (name === 'last') return readLatestRunIds(database, 1);
  return name === '' ? [] : readRunIds(database, name, 5);
}

export function requireRun({ database }: Store, id: string): RunRow {
  const row = readRun(database, id);
  if (row !== undefined) return row;
  throw unknownRun(id);
}

export function unknownRun(name: string, match?: string): FareroError {
  return new FareroError('usage', 'unknown-run', `No run is named ${name}.`, {
    hint: match === undefined ? 'See the runs: farero runs list' : `Did you mean ${match}?`,
  });
}

/** Whether the run advances without a person: it is running, or waits for a quota. */
export function isActive(run: { status: RunStatus; reason?: Reason }): boolean {
  return run.status === 'running' || waitsForQuota(run);
}

/** The stored status, or `interrupted` if the owner died. Call it outside `database.read`, to see the last write. */
export function statusOf(store: Store, row: RunRow): RunStatus {
  if (!isActive(row) || hasOwner(store.home, row.id) || isMirror(store.database, row.id)) return row.status;
  const latest = requireRun(store, row.id);
  return isActive(latest) ? 'interrupted' : latest.status;
}
