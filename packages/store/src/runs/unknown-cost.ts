/** `hasUnknownCost` over the attempts of one task, in SQL, so that lists and totals need not load every attempt. */
export const HAS_UNKNOWN_COST = `(count(attempts.number) > 0 AND count(attempts.usage ->> 'cost') = 0
  OR total(attempts.usage ->> 'cost' IS NULL
           AND (attempts.usage ->> 'inputTokens' IS NOT NULL OR attempts.outcome = 'interrupted')) > 0
  OR count(attempts.usage ->> 'partialCost') > 0)`;

/** A row for each such task of the run in `runs`. */
export const UNPRICED_TASKS = `SELECT 1 FROM attempts WHERE run = runs.id GROUP BY task HAVING ${HAS_UNKNOWN_COST}`;

/** A run's `usage`, marked `partialCost` if any task has an unknown cost, which the stored sum does not show. */
export const SHOWN_USAGE = `CASE WHEN runs.cost IS NOT NULL AND EXISTS (${UNPRICED_TASKS})
  THEN json_set(runs.usage, '$.partialCost', json('true')) ELSE runs.usage END`;
