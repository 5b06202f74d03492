export const headings = `
  ALTER TABLE runs ADD COLUMN heading TEXT; -- JSON; null if the plan is damaged
  ALTER TABLE runs ADD COLUMN verdict TEXT; -- the outcome that the root last submitted
  UPDATE runs SET
    heading = (SELECT heading_of(text) FROM texts WHERE run = runs.id AND digest = runs.plan),
    verdict = (SELECT body ->> 'outcome' FROM events
               WHERE run = runs.id AND type = 'result.submitted' AND json_valid(body) ORDER BY seq DESC LIMIT 1);

  -- The next search indexes every run again, now with its heading and its failures.
  INSERT INTO run_words (run_words) VALUES ('delete-all');
  INSERT OR REPLACE INTO search_backlog (number) SELECT number FROM runs;
`;
