import { hasUnknownCost, type Usage } from '@farero/workflows';
import type Sqlite from 'better-sqlite3';

/** Makes `hasUnknownCost` an SQL aggregate over the attempts of one task, so that the rule is written once. */
export function registerUnknownCost(connection: Sqlite.Database): void {
  connection.aggregate<{ usage: Usage; outcome: string }[]>('has_unknown_cost', {
    start: () => [],
    varargs: true,
    step: (attempts, ...row: unknown[]) => {
      // A left join gives NULLs for a task with no attempt.
      const [usage, outcome] = row as [string | null, string];
      if (usage !== null) attempts.push({ usage: JSON.parse(usage) as Usage, outcome });
    },
    result: (attempts) => Number(hasUnknownCost(attempts)),
  });
}

export const HAS_UNKNOWN_COST = 'has_unknown_cost(attempts.usage, attempts.outcome)';

/** A row for each task of the run in `runs` that has an unknown cost. */
export const UNPRICED_TASKS = `SELECT 1 FROM attempts WHERE run = runs.id GROUP BY task HAVING ${HAS_UNKNOWN_COST}`;

/** A run's `usage`, marked `partialCost` if any task has an unknown cost, which the stored sum does not show. */
export const SHOWN_USAGE = `CASE WHEN runs.cost IS NOT NULL AND EXISTS (${UNPRICED_TASKS})
  THEN json_set(runs.usage, '$.partialCost', json('true')) ELSE runs.usage END`;
