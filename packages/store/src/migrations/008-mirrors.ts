export const mirrors = `
  -- The runs that are hosted on Temporal, whose journals here are copies.
  CREATE TABLE mirrors (
    run       TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    execution TEXT NOT NULL -- Temporal's run id of the execution to read on from
  ) STRICT, WITHOUT ROWID;
`;
