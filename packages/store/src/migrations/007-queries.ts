export const queries = `
  ALTER TABLE runs ADD COLUMN repository TEXT NOT NULL DEFAULT ''; -- the workspace's root, else its path
  UPDATE runs SET repository = coalesce(
    (SELECT coalesce(text ->> '$.workspace.root', text ->> '$.workspace.path')
     FROM texts WHERE run = runs.id AND digest = runs.plan AND json_valid(text)), '');

  ALTER TABLE runs ADD COLUMN package TEXT AS (substr(workflow, 1, instr(workflow || '/', '/') - 1));
  ALTER TABLE runs ADD COLUMN duration INTEGER AS (ended_at - started_at);
  ALTER TABLE runs ADD COLUMN cost REAL AS (usage ->> 'cost');
  ALTER TABLE runs ADD COLUMN tokens REAL AS (
    coalesce((usage ->> 'inputTokens') + (usage ->> 'outputTokens'), usage ->> 'inputTokens', usage ->> 'outputTokens'));

  CREATE INDEX runs_by_status ON runs (status);
  CREATE INDEX runs_by_workflow ON runs (workflow);
  CREATE INDEX runs_by_package ON runs (package);
  CREATE INDEX runs_by_start ON runs (started_at);
  -- Without the runs at work, whose every turn would rewrite them.
  CREATE INDEX runs_by_duration ON runs (duration) WHERE status != 'running';
  CREATE INDEX runs_by_cost ON runs (cost) WHERE status != 'running';
  CREATE INDEX runs_by_tokens ON runs (tokens) WHERE status != 'running';

  CREATE TABLE run_labels (
    number INTEGER NOT NULL REFERENCES runs (number) ON DELETE CASCADE,
    key    TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (number, key)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX runs_by_label ON run_labels (key, value);

  -- It keeps no copy of a text. A rowid has the run's number in its upper half, and an event's in the lower.
  CREATE VIRTUAL TABLE run_words USING fts5 (words, parts, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE TRIGGER forget_words AFTER DELETE ON runs BEGIN
    DELETE FROM run_words WHERE rowid >= old.number << 32 AND rowid < (old.number + 1) << 32;
  END;

  -- The runs that may have texts which run_words lacks. Each search first catches up.
  CREATE TABLE search_backlog (
    number  INTEGER PRIMARY KEY REFERENCES runs (number) ON DELETE CASCADE,
    through INTEGER NOT NULL DEFAULT 0 -- the last event that is indexed
  ) STRICT;
  INSERT INTO search_backlog (number) SELECT number FROM runs;
`;
