export const findings = `
  -- A projection of the journal.
  CREATE TABLE findings (
    run      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number   INTEGER NOT NULL, -- 1 for f1
    task     TEXT NOT NULL,
    role     TEXT NOT NULL,
    model    TEXT NOT NULL,
    place    TEXT NOT NULL, -- JSON
    severity TEXT NOT NULL,
    words    TEXT NOT NULL, -- text
    status   TEXT NOT NULL,
    repeats  TEXT,          -- for a duplicate, the id of the other finding
    reason   TEXT,          -- text
    PRIMARY KEY (run, number)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX findings_of_task ON findings (run, task, words, place, severity);
`;
