// Times are milliseconds since 1970. A column that holds a text's digest is marked "text"; one with JSON, "JSON".
export const runs = `
  CREATE TABLE runs (
    number     INTEGER PRIMARY KEY, -- in order of creation
    id         TEXT NOT NULL UNIQUE,
    plan       TEXT NOT NULL,    -- text; the hash chain starts from it
    epoch      INTEGER NOT NULL, -- raised by each new owner
    continues  TEXT UNIQUE,      -- the run that it follows up
    -- The rest is a projection of the journal.
    workflow   TEXT NOT NULL,
    title      TEXT NOT NULL,
    status     TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    task_count INTEGER NOT NULL,
    usage      TEXT NOT NULL,    -- JSON
    limits     TEXT NOT NULL,    -- JSON
    reason     TEXT,             -- JSON
    changes    TEXT,             -- JSON
    result     TEXT              -- text
  ) STRICT;

  CREATE TABLE texts (
    run    TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    digest TEXT NOT NULL, -- SHA-256 of the UTF-8 bytes, in hex
    text   TEXT NOT NULL,
    UNIQUE (run, digest)
  ) STRICT;

  CREATE TABLE events (
    run     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    version INTEGER NOT NULL,
    type    TEXT NOT NULL,
    body    TEXT NOT NULL, -- JSON, exactly as it was hashed
    hash    TEXT NOT NULL, -- SHA-256 of the hash before it, the version and the body, a line each
    PRIMARY KEY (run, seq)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE tasks (
    run          TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    id           TEXT NOT NULL,
    role         TEXT NOT NULL,
    parent       TEXT,
    maker        TEXT,
    continues    TEXT,
    conversation TEXT NOT NULL,
    status       TEXT NOT NULL,
    prompt       TEXT NOT NULL, -- text
    report       TEXT,          -- text
    error        TEXT,          -- JSON
    work         TEXT,          -- JSON
    created_seq  INTEGER NOT NULL,
    ended_seq    INTEGER,
    started_at   INTEGER,
    ended_at     INTEGER,
    PRIMARY KEY (run, id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX children ON tasks (run, parent, ended_seq);

  CREATE TABLE attempts (
    run             TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task            TEXT NOT NULL,
    number          INTEGER NOT NULL,
    model           TEXT NOT NULL, -- JSON
    session         TEXT,
    confirmed_model TEXT,
    outcome         TEXT NOT NULL,
    error           TEXT,          -- JSON
    usage           TEXT NOT NULL, -- JSON
    PRIMARY KEY (run, task, number)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE questions (
    run    TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    id     TEXT NOT NULL,
    seq    INTEGER NOT NULL,
    task   TEXT NOT NULL,
    text   TEXT NOT NULL, -- text
    answer TEXT,          -- text
    call    TEXT,    -- the digest of the tool call that it asks permission for
    granted INTEGER,
    PRIMARY KEY (run, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE transcript (
    number  INTEGER PRIMARY KEY,
    run     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task    TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    entry   TEXT NOT NULL -- JSON
  ) STRICT;
  CREATE INDEX transcript_of_task ON transcript (run, task);

  -- A cache: any row may be deleted, and one from another engine version is ignored.
  CREATE TABLE checkpoints (
    run    TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    engine TEXT NOT NULL,
    state  TEXT NOT NULL -- JSON
  ) STRICT;

  -- What other processes ask of a run's owner.
  CREATE TABLE requests (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    run     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    request TEXT NOT NULL, -- JSON
    reply   TEXT           -- JSON, written with the events it led to
  ) STRICT;
  CREATE INDEX open_requests ON requests (run) WHERE reply IS NULL;
`;
