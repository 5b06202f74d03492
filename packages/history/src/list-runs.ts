import { quote } from '@farero/base';
import { readRuns, RUN_SORTS, updateSearchIndexAsync, type RunRow, type Store } from '@farero/store';
import { statusOf } from './find-run.ts';
import { badValue, prepareFilter, oneOf, type WithRepositories, type RunSelection } from './run-query.ts';
import type { RunListing, RunStatus } from './run-view.ts';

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
  return readRuns(store.database, { ...filter, ...page }).map((row) => listingOf(row, statusOf(store, row)));
}

/** Updates the search index before a search, without blocking the process. */
export function prepareSearch({ database }: Store): Promise<void> {
  return updateSearchIndexAsync(database);
}

export function listingOf(row: RunRow, status: RunStatus): RunListing {
  const { id, workflow, title, labels, repository, taskCount, usage } = row;
  const times = { startedAt: new Date(row.startedAt).toISOString(), endedAt: isoTime(row.endedAt) };
  return { id, workflow, status, ...times, title, labels, repository, taskCount, usage };
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

function wholeNumber(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw badValue(`The ${name} cannot be ${quote(value)}.`, 'Give a whole number, 0 or more.');
}
