import { readEvents, readLastSeq } from '@farero/store';
import { requireRun, statusOf, type Archive } from './find-run.ts';

/** Changes whenever the run's journal or its owner's presence does, and costs almost nothing to read. */
export function versionOf(archive: Archive, id: string): string {
  return [id, statusOf(archive, requireRun(archive, id)), readLastSeq(archive.database, id)].join('/');
}

/** Undefined for the copy of a run on Temporal that has no event yet. */
export function lastEventAt({ database }: Archive, id: string): number | undefined {
  return readEvents(database, id, readLastSeq(database, id) - 1, 1)[0]?.at;
}
