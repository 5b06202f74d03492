import type { Changes, Limits, Plan, Reason, Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { decodeRow } from './decode-row.ts';
import { conditionOf, type Clause, type RunFilter } from './run-filter.ts';
import { readText } from './texts.ts';
import { SHOWN_USAGE } from './unknown-cost.ts';

export interface RunRow {
  id: string;
  workflow: string;
  title: string;
  labels: Record<string, string>;
  repository: string;
  /** As the journal has it: `running` even if the owner has died. */
  status: 'running' | 'waiting' | 'paused' | 'completed' | 'failed' | 'cancelled';
  startedAt: number;
  endedAt?: number;
  taskCount: number;
  usage: Usage;
  limits: Limits;
  reason?: Reason;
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

/** In the order of their keys, which is the table's. */
export const LABELS =
  '(SELECT json_group_object(key, value) FROM run_labels WHERE number = runs.number) AS labels';
const COLUMNS = `id, workflow, title, status, started_at AS startedAt, ended_at AS endedAt, task_count AS taskCount,
  ${SHOWN_USAGE} AS usage, limits, reason, changes, plan, result, repository,
  ${LABELS}`;

const decode = (row: object): RunRow =>
  decodeRow(row, ['usage', 'limits', 'reason', 'changes', 'labels']) as RunRow;

export function readRun(database: Database, id: string): RunRow | undefined {
  const row = database.statement<object>(`SELECT ${COLUMNS} FROM runs WHERE id = ?`).get(id);
  return row && decode(row);
}

/** Newest first, unless `sort` says otherwise. */
export function readRuns(database: Database, query: RunFilter & Page): RunRow[] {
  const { sort = 'newest', limit = -1, offset = 0 } = query;
  const [sql, ...values] = inOrder(sort, conditionOf(query));
  // Numbers first, so that whole rows are read for the page alone.
  const page = database.statement<{ number: number }>(`${sql} LIMIT ? OFFSET ?`);
  const row = database.statement<object>(`SELECT ${COLUMNS} FROM runs WHERE number = ?`);
  return database.read(() =>
    page.all(...values, limit, offset).flatMap(({ number }) => row.all(number).map(decode)),
  );
}

/** The runs that may have an owner. One that waits keeps it at a terminal, or while it waits for a quota. */
export function readUnstoppedRuns(database: Database): RunRow[] {
  return (['running', 'waiting'] as const).flatMap((status) => readRuns(database, { status }));
}

function inOrder(sort: NonNullable<Page['sort']>, [condition, ...values]: Clause): Clause {
  if (sort === 'newest' || sort === 'oldest') {
    const direction = sort === 'newest' ? 'DESC' : 'ASC';
    return [`SELECT number FROM runs WHERE ${condition} ORDER BY number ${direction}`, ...values];
  }
  // The figure's index leaves out the runs at work.
  const select = `SELECT number, ${sort} FROM runs WHERE ${condition} AND status`;
  const merged = `${select} != 'running' UNION ALL ${select} = 'running' ORDER BY 2 DESC, 1 DESC`;
  return [merged, ...values, ...values];
}

export function readRunIds(database: Database, prefix: string, limit: number): string[] {
  return database
    .statement<{ id: string }>(
      'SELECT id FROM runs WHERE id >= @prefix AND id < @prefix || char(0x10ffff) ORDER BY id LIMIT @limit',
    )
    .all({ prefix, limit })
    .map(({ id }) => id);
}

export function findFollowUp(database: Database, run: string): string | undefined {
  return database.statement<{ id: string }>('SELECT id FROM runs WHERE continues = ?').get(run)?.id;
}

export function readPlan(database: Database, run: RunRow): Plan {
  return JSON.parse(readText(database, run.id, run.plan)) as Plan;
}

/** It decodes no row, so a damaged run can still be named. */
export function readLatestRunIds(database: Database, limit: number, filter: RunFilter = {}): string[] {
  const [condition, ...values] = conditionOf(filter);
  return database
    .statement<{ id: string }>(`SELECT id FROM runs WHERE ${condition} ORDER BY number DESC LIMIT ?`)
    .all(...values, limit)
    .map(({ id }) => id);
}

export function readRepository(database: Database, run: string): string | undefined {
  return database.statement<{ repository: string }>('SELECT repository FROM runs WHERE id = ?').get(run)
    ?.repository;
}

/** The repositories and plain folders below `folder` that have runs. */
export function readRepositoriesBelow(database: Database, folder: string): string[] {
  return database
    .statement<{ repository: string }>(
      // '0' is the character after '/'.
      `SELECT DISTINCT repository FROM runs WHERE repository > @folder || '/' AND repository < @folder || '0'`,
    )
    .all({ folder })
    .map(({ repository }) => repository);
}
