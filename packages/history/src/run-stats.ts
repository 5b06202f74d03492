import {
  readTotals,
  readTotalsVersion,
  type AttemptOutcome,
  type TotalsRow,
  type Store,
} from '@farero/store';
import { NO_USAGE, type TaskStatus, type Usage } from '@farero/workflows';
import {
  prepareFilter,
  oneOf,
  unstoppedRuns,
  type WithRepositories,
  type RunSelection,
} from './run-query.ts';
import type { RunStatus } from './run-view.ts';

const GROUPINGS = ['day', 'repository', 'label', 'label:KEY', 'template', 'role', 'model'] as const;

export interface StatsQuery extends RunSelection {
  /** Without it, there is only the total. */
  by?: 'day' | 'repository' | 'label' | `label:${string}` | 'template' | 'role' | 'model';
}

export interface RunStats {
  /** A run can be in several groups by label, role or model. The key is null for runs without the label. */
  groups: (RunTotals & { key: string | null })[];
  total: RunTotals;
}

export interface RunTotals {
  runs: number;
  /** How many runs have each status. In a group by role or model, how many tasks. */
  outcomes: Partial<Record<RunStatus | TaskStatus | AttemptOutcome, number>>;
  tasks: number;
  /** From start to end, of those that have ended. Null if none has. */
  durationMs: number | null;
  usage: Usage;
  /** Tasks that an agent worked on at an unknown cost, which `usage` leaves out. */
  unpricedTasks: number;
}

export function runStats(store: Store, query: WithRepositories<StatsQuery> = {}): RunStats {
  const by = /^label:./s.test(query.by ?? '') ? query.by : oneOf('--by', query.by, GROUPINGS);
  const filter = prepareFilter(store, query);
  const interrupted = unstoppedRuns(store, 'interrupted');
  const { database } = store;
  return database.read(() => {
    const groups = by === undefined ? [] : readTotals(database, filter, by, interrupted);
    const [all] = readTotals(database, filter, undefined, interrupted);
    const none = {
      runs: 0,
      outcomes: {},
      tasks: 0,
      durationMs: null,
      usage: { ...NO_USAGE },
      unpricedTasks: 0,
    };
    return {
      groups: groups.map((row) => ({ key: row.key, ...totalsOf(row) })),
      total: all === undefined ? none : totalsOf(all),
    };
  });
}

/** Changes whenever `runStats` would give something new, and costs almost nothing to read. */
export function statsVersion(store: Store): string {
  return [readTotalsVersion(store.database), ...unstoppedRuns(store, 'interrupted')].join('/');
}

function totalsOf(row: TotalsRow): RunTotals {
  const { runs, outcomes, tasks, durationMs, inputTokens, outputTokens, cost, unpricedTasks } = row;
  const costSource = cost === null ? 'unknown' : row.estimated ? 'estimated' : 'reported';
  const usage: Usage = { inputTokens, outputTokens, cost, costSource };
  if (row.assumedCost) usage.assumedCost = row.assumedCost;
  if (cost !== null && unpricedTasks > 0) usage.partialCost = true;
  return { runs, outcomes, tasks, durationMs, usage, unpricedTasks };
}
