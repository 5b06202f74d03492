import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';
import { conditionOf, type Clause, type RunFilter } from './run-filter.ts';
import { HAS_UNKNOWN_COST, UNPRICED_TASKS } from './unknown-cost.ts';

export type Grouping = 'day' | 'repository' | 'template' | 'role' | 'model' | 'label' | `label:${string}`;

/** A sum of nothing but unknown figures is null. */
export interface TotalsRow {
  key: string | null;
  runs: number;
  outcomes: Record<string, number>;
  tasks: number;
  durationMs: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  cost: number | null;
  estimated: 0 | 1 | null;
  assumedCost: number | null;
  unpricedTasks: number;
}

const OUTCOMES = 'completed failed cancelled running waiting queued paused suspended interrupted'.split(' ');

const RUN_KEYS: Record<string, string> = {
  day: `date(started_at / 1000, 'unixepoch', 'localtime')`,
  repository: 'repository',
  template: 'workflow',
  label: `run_labels.key || '=' || run_labels.value`,
};

const ATTEMPT_SUMS = `sum(attempts.usage ->> 'inputTokens') AS input, sum(attempts.usage ->> 'outputTokens') AS output,
  sum(attempts.usage ->> 'cost') AS cost, sum(attempts.usage ->> 'costSource' = 'estimated') > 0 AS estimated,
  sum(attempts.usage ->> 'assumedCost') AS assumed, ${HAS_UNKNOWN_COST} AS unpriced`;

/** One row a group; with no grouping, one for all, or none. `interrupted` has the ids of runs that lost their owner. */
export function readTotals(
  database: Database,
  filter: RunFilter,
  by: Grouping | undefined,
  interrupted: string[],
): TotalsRow[] {
  const [units, ...values] = unitsOf(by, conditionOf(filter));
  // A waiting run with no owner counts as interrupted, but its waiting tasks still count as waiting.
  const ownedStates = by === 'role' || by === 'model' ? `'running'` : `'running', 'waiting'`;
  const counts = OUTCOMES.map((outcome) => `'${outcome}', nullif(sum(outcome = '${outcome}'), 0)`);
  return database
    .statement<Omit<TotalsRow, 'outcomes'> & { outcomes: string }>(
      // Materialized, or each figure would be worked out again wherever it is named.
      `WITH units AS MATERIALIZED (${units})
       SELECT key, count(DISTINCT run) AS runs, json_patch('{}', json_object(${counts.join(', ')})) AS outcomes,
         sum(tasks) AS tasks, sum(ms) AS durationMs, sum(input) AS inputTokens, sum(output) AS outputTokens,
         sum(cost) AS cost, max(estimated) AS estimated, sum(assumed) AS assumedCost, sum(unpriced) AS unpricedTasks
       FROM (SELECT *, iif(state IN (${ownedStates}) AND run IN (SELECT value FROM json_each(?)), 'interrupted', state) AS outcome
             FROM units)
       GROUP BY key ORDER BY ${by === 'day' ? 'key DESC' : 'key IS NULL, runs DESC, key'}`,
    )
    .all(...values, JSON.stringify(interrupted))
    .map((row) => ({ ...row, outcomes: JSON.parse(row.outcomes) as TotalsRow['outcomes'] }));
}

/** Changes whenever any totals may: a run is added, deleted or ends, or one that has not ended gets an event. */
export function readTotalsVersion(database: Database): string {
  const sql = `SELECT concat_ws('/', (SELECT count(*) FROM runs), (SELECT id FROM runs ORDER BY number DESC LIMIT 1),
      count(*), sum((SELECT max(seq) FROM events WHERE run = runs.id)))
    FROM runs WHERE status IN ('running', 'waiting', 'paused')`;
  return readColumn(database, sql).join();
}

/** What is added up: runs, or tasks, or the part of each task that one model did. */
function unitsOf(by: Grouping | undefined, [condition, ...values]: Clause): Clause {
  if (by === 'role') return [taskUnits(condition), ...values];
  if (by === 'model') return [modelUnits(condition), ...values];
  const labels = 'LEFT JOIN run_labels ON run_labels.number = runs.number';
  if (by?.startsWith('label:')) {
    const key = by.slice('label:'.length);
    return [runUnits('run_labels.value', `${labels} AND run_labels.key = ?`, condition), key, ...values];
  }
  return [runUnits(RUN_KEYS[by ?? ''] ?? 'NULL', by === 'label' ? labels : '', condition), ...values];
}

function runUnits(key: string, join: string, condition: string): string {
  return `SELECT ${key} AS key, runs.id AS run, status AS state, task_count AS tasks, duration AS ms,
      usage ->> 'inputTokens' AS input, usage ->> 'outputTokens' AS output, cost,
      usage ->> 'costSource' = 'estimated' AS estimated,
      usage ->> 'assumedCost' AS assumed, (SELECT count(*) FROM (${UNPRICED_TASKS})) AS unpriced
    FROM runs ${join} WHERE ${condition}`;
}

/** As `shownTaskStatus`, in SQL. */
function stateOf(column: string): string {
  return `iif(${column} = 'running' AND runs.status != 'running', 'waiting', ${column})`;
}

function taskUnits(condition: string): string {
  return `SELECT role AS key, runs.id AS run, ${stateOf('tasks.status')} AS state, 1 AS tasks,
      tasks.ended_at - tasks.started_at AS ms, ${ATTEMPT_SUMS}
    FROM runs CROSS JOIN tasks ON tasks.run = runs.id
    LEFT JOIN attempts ON attempts.run = runs.id AND task = tasks.id
    WHERE ${condition} GROUP BY runs.id, tasks.id`;
}

/** With one `max`, SQLite takes `outcome` from that row. Attempts have no times, so the last model gets the task's. */
function modelUnits(condition: string): string {
  return `SELECT (model ->> 'provider') || '/' || (model ->> 'model') AS key, runs.id AS run,
      ${stateOf('attempts.outcome')} AS state, max(attempts.number), 1 AS tasks, ${ATTEMPT_SUMS},
      (SELECT ended_at - started_at FROM tasks WHERE run = runs.id AND id = attempts.task AND NOT EXISTS (
        SELECT 1 FROM attempts AS later WHERE later.run = runs.id AND later.task = tasks.id
          AND later.number > attempts.number)) AS ms
    FROM runs CROSS JOIN attempts ON attempts.run = runs.id
    WHERE ${condition} GROUP BY runs.id, task, key`;
}
