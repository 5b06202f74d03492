export const laterRuns = `
  -- From the plan. Either may name a run that has been pruned.
  ALTER TABLE runs ADD COLUMN repeats TEXT;
  ALTER TABLE runs ADD COLUMN fixes TEXT;
  UPDATE runs SET (repeats, fixes) = (
    SELECT text ->> '$.repeats', text ->> '$.fixes'
    FROM texts WHERE run = runs.id AND digest = runs.plan AND json_valid(text));
  CREATE INDEX runs_by_repeated ON runs (repeats) WHERE repeats IS NOT NULL;
  CREATE INDEX runs_by_fixed ON runs (fixes) WHERE fixes IS NOT NULL;
`;
