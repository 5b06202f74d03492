import type { Database } from './database/database.ts';

/** The revision that a package name stands for now. */
export interface Installation {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** The revision that the last update replaced. */
  previous?: { digest: string; source: string };
  enabled: boolean;
  /** ISO 8601, as is `updatedAt`. */
  installedAt: string;
  updatedAt: string;
}

type Choice = Pick<Installation, 'name' | 'digest' | 'source'>;

interface InstallationRow extends Choice {
  version: string | null;
  previous_digest: string | null;
  previous_source: string | null;
  enabled: number;
  installed_at: number;
  updated_at: number;
}

const SELECT = `SELECT i.*, r.version, i.name NOT IN (SELECT name FROM disabled_packages) AS enabled
  FROM installations i JOIN revisions r USING (digest)`;

export function listInstallations(database: Database): Installation[] {
  return database.statement<InstallationRow>(`${SELECT} ORDER BY i.name`).all().map(toInstallation);
}

export function findInstallation(database: Database, name: string): Installation | undefined {
  const row = database.statement<InstallationRow>(`${SELECT} WHERE i.name = ?`).get(name);
  return row && toInstallation(row);
}

/** Makes a stored revision the current one of its name. If it replaces another, that becomes the previous one. */
export function activateRevision(database: Database, { name, digest, source }: Choice): Installation {
  return database.write(() => {
    database
      .statement(
        `INSERT INTO installations (name, digest, source, installed_at, updated_at)
         VALUES (@name, @digest, @source, @now, @now)
         ON CONFLICT (name) DO UPDATE SET
           previous_digest = iif(digest = @digest, previous_digest, digest),
           previous_source = iif(digest = @digest, previous_source, source),
           digest = @digest, source = @source, updated_at = @now
         WHERE digest != @digest OR source != @source`,
      )
      .run({ name, digest, source, now: Date.now() });
    return findInstallation(database, name) as Installation;
  });
}

function toInstallation(row: InstallationRow): Installation {
  const { name, version, digest, source, previous_digest, previous_source } = row;
  return {
    name,
    ...(version !== null && { version }),
    digest,
    source,
    ...(previous_digest !== null &&
      previous_source !== null && { previous: { digest: previous_digest, source: previous_source } }),
    enabled: row.enabled === 1,
    installedAt: new Date(row.installed_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
  };
}
