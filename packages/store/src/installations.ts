import type { Database } from './database/database.ts';
import { readRows } from './database/queries.ts';

/** An installed package: the revision that its name now stands for. */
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

interface InstallationRow extends Omit<Installation, 'enabled' | 'installedAt' | 'updatedAt'> {
  enabled: number;
  installedAt: number;
  updatedAt: number;
}

export function listInstallations(database: Database): Installation[] {
  return readInstallations(database, 'ORDER BY i.name');
}

export function findInstallation(database: Database, name: string): Installation | undefined {
  return readInstallations(database, 'WHERE i.name = ?', name)[0];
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

function readInstallations(database: Database, clause: string, ...values: unknown[]): Installation[] {
  const sql = `SELECT i.name, r.version, digest, i.source,
      iif(previous_digest IS NULL OR previous_source IS NULL, NULL,
        json_object('digest', previous_digest, 'source', previous_source)) AS previous,
      i.name NOT IN (SELECT name FROM disabled_packages) AS enabled, installed_at AS installedAt, updated_at AS updatedAt
    FROM installations i JOIN revisions r USING (digest) ${clause}`;
  return readRows<InstallationRow>(database, ['previous'], sql, ...values).map((row) => ({
    ...row,
    enabled: row.enabled === 1,
    installedAt: new Date(row.installedAt).toISOString(),
    updatedAt: new Date(row.updatedAt).toISOString(),
  }));
}
