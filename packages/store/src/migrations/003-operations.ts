// No column refers to `runs`: an operation names its run before that exists, and must outlast it.
export const operations = `
  CREATE TABLE operations (
    id          TEXT PRIMARY KEY,
    command     TEXT NOT NULL,    -- such as "plugins install"
    fingerprint TEXT NOT NULL,    -- SHA-256 of the id, the command, its arguments and its folder
    new_run     TEXT,             -- the id reserved for the run that it creates
    facts       TEXT NOT NULL,    -- JSON: what its first process found, for one that does it again
    started_at  INTEGER NOT NULL, -- milliseconds since 1970
    receipt     TEXT,             -- JSON
    receipt_run TEXT              -- the run whose texts the receipt refers to
  ) STRICT;
`;
