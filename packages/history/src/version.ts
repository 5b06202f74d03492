import { findFollowUp, hasOwner, readEvents, readLastSeq, readLaterRuns, type Store } from '@farero/store';
import { requireRun, statusOf } from './find-run.ts';

/** Changes whenever the run's journal, its owner's presence or the runs made from it do, and costs almost nothing to read. */
export function versionOf(store: Store, id: string): string {
  const { home, database } = store;
  const later = [findFollowUp(database, id), ...Object.values(readLaterRuns(database, id))];
  const status = statusOf(store, requireRun(store, id));
  // A run that waits for an answer has the same status with an owner and without.
  const isHeld = status === 'waiting' && hasOwner(home, id);
  return [id, status, isHeld, readLastSeq(database, id), ...later].join('/');
}

/** Undefined for the copy of a run on Temporal that has no event yet. */
export function lastEventAt({ database }: Store, id: string): number | undefined {
  return readEvents(database, id, readLastSeq(database, id) - 1, 1)[0]?.at;
}
