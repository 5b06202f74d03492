export const directories = `
  CREATE TABLE directories (
    name     TEXT PRIMARY KEY,
    url      TEXT NOT NULL,                          -- of its signed index
    keys     TEXT NOT NULL CHECK (json_valid(keys)), -- those trusted to sign it: [{id, publicKey}]
    sequence INTEGER NOT NULL                        -- the highest seen; an index with a lower one is a replay
  ) STRICT;
`;
