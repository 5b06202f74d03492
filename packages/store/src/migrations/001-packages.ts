// Times are milliseconds since 1970. A digest is written `sha256:HEX`. A source is written as a person would type it.
export const packages = `
  -- A row is written only once its folder is in place.
  CREATE TABLE revisions (
    digest    TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    version   TEXT,
    source    TEXT NOT NULL, -- where these files were first seen
    stored_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE installations (
    name            TEXT PRIMARY KEY,
    digest          TEXT NOT NULL REFERENCES revisions,
    source          TEXT NOT NULL,
    previous_digest TEXT REFERENCES revisions,
    previous_source TEXT,
    enabled         INTEGER NOT NULL CHECK (enabled IN (0, 1)),
    installed_at    INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    CHECK ((previous_digest IS NULL) = (previous_source IS NULL))
  ) STRICT;

  -- A cache: any row may be deleted.
  CREATE TABLE offered_models (
    provider    TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL, -- of the provider's definition
    models      TEXT NOT NULL CHECK (json_valid(models)),
    asked_at    INTEGER NOT NULL
  ) STRICT;
`;
