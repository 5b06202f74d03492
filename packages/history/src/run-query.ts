import { FareroError, quote } from '@farero/base';
import {
  durationOf,
  readLatestRunIds,
  readUnstoppedRuns,
  readWorkflows,
  searchTerms,
  updateSearchIndex,
  type RunFilter,
  type Store,
} from '@farero/store';
import { MAX_LABELS } from '@farero/workflows';
import { isValid } from 'date-fns/isValid';
import { parseISO } from 'date-fns/parseISO';
import { statusOf } from './find-run.ts';
import { RUN_STATUSES, type RunStatus } from './run-view.ts';

const MAX_SEARCH_LENGTH = 1000;
const MAX_SEARCH_WORDS = 32;
/** The parser would read `30` as a century, and passes over a zone that it does not know. */
const ISO_DATE = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?)?$/;

/** Selects runs. A run must match every field that is given. */
export interface RunSelection {
  status?: RunStatus;
  /** `temporal` also fetches the runs that other machines have started. */
  engine?: 'local' | 'temporal';
  /** `package/template`, a package, or else the name of a template. */
  workflow?: string;
  labels?: Record<string, string>;
  /** The earliest start: a length of time such as `7d`, or an ISO 8601 date, local unless it has a zone. */
  since?: string;
  /** Only the runs that started before this, which is written as `since` is. */
  until?: string;
  /** Words that must each begin the id, or be in the title, the objective, a report or a failure. */
  search?: string;
  /** Only the runs of the working folder's repository. */
  here?: boolean;
}

/** A query whose `here` the caller has turned into the repositories that it stands for. */
export type WithRepositories<Query extends RunSelection> = Omit<Query, 'here'> & { repositories?: string[] };

/** Checks a selection and updates the search index for it. Call it outside `database.read`. */
export function prepareFilter(store: Store, selection: WithRepositories<RunSelection>): RunFilter {
  const { workflow, labels, since, until, search = '' } = selection;
  const status = oneOf('--status', selection.status, RUN_STATUSES);
  if (Object.keys(labels ?? {}).length > MAX_LABELS)
    throw badValue(`No run has more than ${MAX_LABELS} labels.`, 'Give fewer.');
  const filter = {
    engine: oneOf('--engine', selection.engine, ['local', 'temporal'] as const),
    labels,
    since: since === undefined ? since : parseTime('--since', since),
    until: until === undefined ? until : parseTime('--until', until),
    terms: parseSearch(search),
    repositories: selection.repositories,
    ...(workflow !== undefined && workflowFilter(store, workflow)),
  };
  if (filter.terms.length > 0) updateSearchIndex(store.database);
  // The store cannot tell whether a run's owner has died.
  return status === 'running' || status === 'waiting' || status === 'interrupted'
    ? { ...filter, ids: unstoppedRuns(store, status) }
    : { ...filter, status };
}

export function unstoppedRuns(store: Store, status: 'running' | 'waiting' | 'interrupted'): string[] {
  return readUnstoppedRuns(store.database)
    .filter((row) => statusOf(store, row) === status)
    .map(({ id }) => id);
}

export function oneOf<Word extends string>(
  flag: string,
  word: Word | undefined,
  choices: readonly Word[],
): Word | undefined {
  if (word === undefined || choices.includes(word)) return word;
  throw badValue(`${flag} cannot be ${quote(word)}.`, `Choose from: ${choices.join(', ')}.`);
}

export function badValue(message: string, hint: string): FareroError {
  return new FareroError('usage', 'bad-value', message, { hint });
}

function workflowFilter({ database }: Store, name: string): RunFilter {
  if (name.includes('/')) return { workflows: [name] };
  if (readLatestRunIds(database, 1, { package: name }).length > 0) return { package: name };
  return { workflows: readWorkflows(database).filter((workflow) => workflow.endsWith(`/${name}`)) };
}

function parseTime(flag: string, time: string): number {
  const ago = durationOf(time);
  if (ago !== undefined) return Date.now() - ago;
  const date = parseISO(ISO_DATE.test(time.trim()) ? time.trim() : '');
  if (isValid(date)) return date.getTime();
  throw badValue(
    `${flag} cannot be ${quote(time)}.`,
    'Give a length of time such as 12h, 7d or 2w, or a date such as 2026-03-31 or 2026-03-31T14:00Z.',
  );
}

function parseSearch(search: string): ReturnType<typeof searchTerms> {
  const terms = search.length > MAX_SEARCH_LENGTH ? undefined : searchTerms(search);
  if (terms === undefined || terms.length > MAX_SEARCH_WORDS) {
    const message = `The search ${quote(search)} is over ${MAX_SEARCH_WORDS} words or ${MAX_SEARCH_LENGTH} characters.`;
    throw badValue(message, 'Keep its rarest words.');
  }
  if (terms.length > 0 || search.trim() === '') return terms;
  throw badValue(
    `The search ${quote(search)} has no word.`,
    'Punctuation is not searched. Give letters or digits.',
  );
}
