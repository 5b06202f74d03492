import { headOf, quote } from '@farero/base';
import {
  readFindingStates,
  readRuns,
  RUN_SORTS,
  updateSearchIndexAsync,
  type Database,
  type RunRow,
  type Store,
} from '@farero/store';
import { SEVERITIES, standingFrom, stands } from '@farero/workflows';
import { statusOf } from './find-run.ts';
import { isFinishedReview } from './findings/finding-words.ts';
import { badValue, prepareFilter, oneOf, type WithRepositories, type RunSelection } from './run-query.ts';
import type { RunListing, RunStatus } from './run-view.ts';

const MAX_REASON_LENGTH = 1000;

export interface RunQuery extends RunSelection {
  /** By default `newest`. The last three put the largest first, and the unknown last. */
  sort?: 'newest' | 'oldest' | 'cost' | 'tokens' | 'duration';
  /** By default there is no limit. */
  limit?: number;
  offset?: number;
}

export function listRuns(store: Store, query: WithRepositories<RunQuery> = {}): RunListing[] {
  const page = {
    sort: oneOf('--sort', query.sort, RUN_SORTS),
    limit: wholeNumber('limit', query.limit),
    offset: wholeNumber('offset', query.offset),
  };
  const filter = prepareFilter(store, query);
  return readRuns(store.database, { ...filter, ...page }).map((row) => {
    const reason = row.reason && { ...row.reason, message: headOf(row.reason.message, MAX_REASON_LENGTH) };
    return listingOf(store.database, { ...row, reason }, statusOf(store, row));
  });
}

/** Updates the search index before a search, without blocking the process. */
export function prepareSearch({ database }: Store): Promise<void> {
  return updateSearchIndexAsync(database);
}

export function listingOf(database: Database, row: RunRow, status: RunStatus): RunListing {
  const { id, workflow, heading, labels, repository, taskCount, usage, reason, verdict } = row;
  const { title, context } = heading;
  const times = { startedAt: new Date(row.startedAt).toISOString(), endedAt: isoTime(row.endedAt) };
  const outcome = {
    reason,
    verdict,
    standing: heading.findings && standingOf(database, row, heading.simulated),
  };
  return { id, workflow, status, ...times, title, context, labels, repository, taskCount, usage, ...outcome };
}

function standingOf(database: Database, row: RunRow, isSimulated = false): RunListing['standing'] {
  const findings = readFindingStates(database, row.id);
  const count = findings.filter(stands).length;
  // A review that was cut short, or that no model did, has not shown that there is nothing to find.
  if (count === 0) return isFinishedReview({ ...row, findings }) && !isSimulated ? { count } : undefined;
  return { count, worst: SEVERITIES.find((severity) => standingFrom(findings, severity).length > 0) };
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

function wholeNumber(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw badValue(`The ${name} cannot be ${quote(value)}.`, 'Give a whole number, 0 or more.');
}
