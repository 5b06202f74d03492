import { readRuns, type RunRow } from '@farero/store';
import { statusOf, type Archive } from './find-run.ts';
import type { RunListing, RunStatus } from './run-view.ts';

export interface RunQuery {
  status?: RunStatus;
  /** `package/template`, or a package. */
  workflow?: string;
  limit?: number;
}

/** Newest first. */
export function listRuns(archive: Archive, { status, workflow, limit }: RunQuery = {}): RunListing[] {
  // The store cannot tell these two apart, so the limit has to wait.
  const needsOwner = status === 'running' || status === 'interrupted';
  const filter = needsOwner ? { status: 'running' as const, workflow } : { status, workflow, limit };
  return readRuns(archive.database, filter)
    .map((row) => listingOf(row, statusOf(archive, row)))
    .filter((run) => status === undefined || run.status === status)
    .slice(0, limit);
}

export function listingOf(row: RunRow, status: RunStatus): RunListing {
  const { id, workflow, title, taskCount, usage } = row;
  const startedAt = new Date(row.startedAt).toISOString();
  return { id, workflow, status, startedAt, endedAt: isoTime(row.endedAt), title, taskCount, usage };
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}
