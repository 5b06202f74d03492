/** Over the attempts of one task: whether they did work at an unknown cost. It is `hasUnknownCost` in SQL. */
export const HAS_UNKNOWN_COST = `(count(attempts.number) > 0 AND count(attempts.usage ->> 'cost') = 0
  OR total(attempts.usage ->> 'cost' IS NULL
           AND (attempts.usage ->> 'inputTokens' IS NOT NULL OR attempts.outcome = 'interrupted')) > 0
  OR count(attempts.usage ->> 'partialCost') > 0)`;

/** A row for each such task of the run in `runs`. */
export const UNPRICED_TASKS = `SELECT 1 FROM attempts WHERE run = runs.id GROUP BY task HAVING ${HAS_UNKNOWN_COST}`;

/** A run's `usage` for showing. The stored sum cannot tell that a task gave no figures at all. */
export const SHOWN_USAGE = `CASE WHEN runs.cost IS NOT NULL AND EXISTS (${UNPRICED_TASKS})
  THEN json_set(runs.usage, '$.partialCost', json('true')) ELSE runs.usage END`;
