import { readEvents, readLastSeq, type Store } from '@farero/store';
import { requireRun, statusOf } from './find-run.ts';

/** Changes whenever the run's journal or its owner's presence does, and costs almost nothing to read. */
export function versionOf(store: Store, id: string): string {
  return [id, statusOf(store, requireRun(store, id)), readLastSeq(store.database, id)].join('/');
}

/** Undefined for the copy of a run on Temporal that has no event yet. */
export function lastEventAt({ database }: Store, id: string): number | undefined {
  return readEvents(database, id, readLastSeq(database, id) - 1, 1)[0]?.at;
}
