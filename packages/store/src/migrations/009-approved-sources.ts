// Keys and data used to go by a package's name alone. They stay where they are, and go to the sources listed here.
export const approvedSources = `
  ALTER TABLE revisions ADD COLUMN approved_source TEXT; -- set exactly when approved_at is
  UPDATE revisions SET approved_source = coalesce(
    (SELECT i.source FROM installations i WHERE i.digest = revisions.digest),
    (SELECT i.previous_source FROM installations i WHERE i.previous_digest = revisions.digest),
    source)
  WHERE approved_at IS NOT NULL;

  -- The sources whose keys and data are stored under the package's bare name.
  CREATE TABLE name_claims (
    name   TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (name, source)
  ) STRICT, WITHOUT ROWID;

  -- The installation's sources. A package that is only pinned has no better evidence than its approvals.
  INSERT OR IGNORE INTO name_claims
    SELECT r.name, r.approved_source FROM revisions r LEFT JOIN installations i USING (name)
    WHERE r.approved_at IS NOT NULL AND (i.name IS NULL OR r.digest IN (i.digest, i.previous_digest));
  -- A pin records a directory's entry by the address of its archive.
  INSERT OR IGNORE INTO name_claims
    SELECT name, source FROM revisions WHERE approved_source LIKE 'directory:%' AND source LIKE 'https:%';
`;
