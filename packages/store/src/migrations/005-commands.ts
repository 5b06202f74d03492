// Times are milliseconds since 1970.
export const commands = `
  CREATE TABLE tickets (
    number      INTEGER PRIMARY KEY, -- in order of creation
    id          TEXT NOT NULL UNIQUE,
    run         TEXT REFERENCES runs (id) ON DELETE CASCADE, -- NULL for a chat
    caller      TEXT NOT NULL,    -- the task, or the chat's server process
    folder      TEXT,             -- where the chat works
    package     TEXT NOT NULL,
    revision    TEXT NOT NULL,
    command     TEXT NOT NULL,
    input       TEXT NOT NULL,    -- JSON, with defaults filled in
    args        TEXT NOT NULL,    -- JSON
    status      TEXT NOT NULL,
    prepared_at INTEGER NOT NULL,
    started_at  INTEGER,
    ended_at    INTEGER,
    exit_code   INTEGER,
    reason      TEXT,
    stdout      TEXT,
    stderr      TEXT
  ) STRICT;
  CREATE INDEX tickets_of_caller ON tickets (run, caller);

  -- Which keys are set, so that asking needs no keychain. It holds no value, and nothing derived from one.
  CREATE TABLE keys (
    package TEXT NOT NULL,
    name    TEXT NOT NULL,
    account TEXT, -- in the keychain; NULL for a file
    PRIMARY KEY (package, name)
  ) STRICT, WITHOUT ROWID;
`;
