// Times are milliseconds since 1970.
export const lifecycle = `
  ALTER TABLE revisions ADD COLUMN approved_at INTEGER; -- null for one that was only looked at or tried
  ALTER TABLE revisions ADD COLUMN held_until INTEGER NOT NULL DEFAULT 0; -- kept so long even if nothing needs it
  UPDATE revisions SET approved_at = stored_at
    WHERE digest IN (SELECT digest FROM installations UNION SELECT previous_digest FROM installations);

  -- By name, since a package that only projects pin has no installation.
  CREATE TABLE disabled_packages (name TEXT PRIMARY KEY) STRICT;
  ALTER TABLE installations DROP COLUMN enabled;

  -- The project files whose pins keep revisions.
  CREATE TABLE projects (file TEXT PRIMARY KEY) STRICT;

  CREATE TABLE run_revisions (
    run    TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    digest TEXT NOT NULL REFERENCES revisions,
    PRIMARY KEY (run, digest)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX runs_of_revision ON run_revisions (digest);
  INSERT INTO run_revisions
    SELECT DISTINCT runs.id, revisions.digest
    FROM runs
    JOIN texts ON texts.run = runs.id AND texts.digest = runs.plan
    JOIN json_each(iif(json_valid(texts.text), texts.text, '{}'), '$.packages') AS package
    JOIN revisions ON revisions.digest = package.value ->> 'revision';
`;
