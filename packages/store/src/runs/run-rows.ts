import type { Changes, Limits, Plan, Reason, Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';
import type { Heading } from './heading.ts';
import { conditionOf, type Clause, type RunFilter, type StoredStatus } from './run-filter.ts';
import { readText } from './texts.ts';
import { SHOWN_USAGE } from './unknown-cost.ts';

export interface RunRow {
  id: string;
  workflow: string;
  heading: Heading;
  labels: Record<string, string>;
  repository: string;
  status: StoredStatus;
  startedAt: number;
  endedAt?: number;
  taskCount: number;
  usage: Usage;
  limits: Limits;
  reason?: Reason;
  verdict?: 'success' | 'failure';
  changes?: Changes;
  /** Digests of texts. */
  plan: string;
  result?: string;
}

export const RUN_SORTS = ['newest', 'oldest', 'cost', 'tokens', 'duration'] as const;

interface Page {
  sort?: (typeof RUN_SORTS)[number];
  limit?: number;
  offset?: number;
}

/** A run's labels as JSON, in the order of their keys. */
export const LABELS =
  '(SELECT json_group_object(key, value) FROM run_labels WHERE number = runs.number) AS labels';
const COLUMNS = `id, workflow, status, started_at AS startedAt, ended_at AS endedAt, task_count AS taskCount,
  ${SHOWN_USAGE} AS usage, limits, reason, changes, plan, result, repository,
  verdict, coalesce(heading, json_object('title', title)) AS heading, ${LABELS}`;

const JSON_COLUMNS = ['usage', 'limits', 'reason', 'changes', 'labels', 'heading'] as const;

export function readRun(database: Database, id: string): RunRow | undefined {
  return readRows<RunRow>(database, JSON_COLUMNS, `SELECT ${COLUMNS} FROM runs WHERE id = ?`, id)[0];
}

/** Newest first, unless `sort` says otherwise. */
export function readRuns(database: Database, query: RunFilter & Page): RunRow[] {
  const { sort = 'newest', limit = -1, offset = 0 } = query;
  const [sql, ...values] = inOrder(sort, conditionOf(query));
  // Sort only the numbers, so that whole rows are read just for this page.
  const row = `SELECT ${COLUMNS} FROM runs WHERE number = ?`;
  return database.read(() =>
    readColumn<number>(database, `${sql} LIMIT ? OFFSET ?`, ...values, limit, offset).flatMap((number) =>
      readRows<RunRow>(database, JSON_COLUMNS, row, number),
    ),
  );
}

/** The runs that may have an owner. A waiting run has one if it runs on a terminal, or waits for a quota. */
export function readUnstoppedRuns(database: Database): RunRow[] {
  return (['running', 'waiting'] as const).flatMap((status) => readRuns(database, { status }));
}

function inOrder(sort: NonNullable<Page['sort']>, [condition, ...values]: Clause): Clause {
  if (sort === 'newest' || sort === 'oldest') {
    const direction = sort === 'newest' ? 'DESC' : 'ASC';
    return [`SELECT number FROM runs WHERE ${condition} ORDER BY number ${direction}`, ...values];
  }
  // The index on each sort column leaves out running runs, so they are selected apart and merged.
  const select = `SELECT number, ${sort} FROM runs WHERE ${condition} AND status`;
  const merged = `${select} != 'running' UNION ALL ${select} = 'running' ORDER BY 2 DESC, 1 DESC`;
  return [merged, ...values, ...values];
}

export function readRunIds(database: Database, prefix: string, limit: number): string[] {
  return readColumn(
    database,
    'SELECT id FROM runs WHERE id >= @prefix AND id < @prefix || char(0x10ffff) ORDER BY id LIMIT @limit',
    { prefix, limit },
  );
}

export function findFollowUp(database: Database, run: string): string | undefined {
  return readColumn(database, 'SELECT id FROM runs WHERE continues = ?', run)[0];
}

export function readPlan(database: Database, run: RunRow): Plan {
  return JSON.parse(readText(database, run.id, run.plan)) as Plan;
}

/** Reads only the ids, so a damaged run can still be named. */
export function readLatestRunIds(database: Database, limit: number, filter: RunFilter = {}): string[] {
  const [condition, ...values] = conditionOf(filter);
  return readColumn(
    database,
    `SELECT id FROM runs WHERE ${condition} ORDER BY number DESC LIMIT ?`,
    ...values,
    limit,
  );
}

/** The templates that have runs, in the order of their names. */
export function readWorkflows(database: Database): string[] {
  return readColumn(database, 'SELECT DISTINCT workflow FROM runs ORDER BY workflow');
}

export function readRepository(database: Database, run: string): string | undefined {
  return readColumn(database, 'SELECT repository FROM runs WHERE id = ?', run)[0];
}

/** The repositories and plain folders below `folder` that have runs. */
export function readRepositoriesBelow(database: Database, folder: string): string[] {
  return readColumn(
    database,
    // '0' is the character after '/'.
    `SELECT DISTINCT repository FROM runs WHERE repository > @folder || '/' AND repository < @folder || '0'`,
    { folder },
  );
}
