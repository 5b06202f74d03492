import { readLastSeq } from '@farero/store';
import { requireRun, statusOf, type Archive } from './find-run.ts';

/** Changes whenever the run's journal or its owner's presence does, and costs almost nothing to read. */
export function versionOf(archive: Archive, id: string): string {
  return [id, statusOf(archive, requireRun(archive, id)), readLastSeq(archive.database, id)].join('/');
}
