import type { Database } from './database/database.ts';
import { readColumn, writeOne } from './database/queries.ts';

/** Records that the user has accepted a revision's review. False if it is no longer stored. */
export function approveRevision(database: Database, digest: string, source: string): boolean {
  const sql = 'UPDATE revisions SET approved_at = ?, approved_source = ? WHERE digest = ?';
  return writeOne(database, sql, Date.now(), source, digest);
}

/** The digests of a package's approved revisions, the latest approval first. */
export function approvedRevisions(database: Database, name: string): string[] {
  return readColumn(
    database,
    'SELECT digest FROM revisions WHERE name = ? AND approved_at IS NOT NULL ORDER BY approved_at DESC',
    name,
  );
}

/** The sources whose keys and data are stored under the package's bare name. */
export function listNameClaims(database: Database, name: string): string[] {
  return readColumn(database, 'SELECT source FROM name_claims WHERE name = ?', name);
}

export function claimName(database: Database, name: string, source: string): void {
  writeOne(database, 'INSERT OR IGNORE INTO name_claims VALUES (?, ?)', name, source);
}

export function isEnabled(database: Database, name: string): boolean {
  return database.statement('SELECT 1 FROM disabled_packages WHERE name = ?').get(name) === undefined;
}

/** Returns whether anything changed. */
export function setEnabled(database: Database, name: string, enabled: boolean): boolean {
  const sql = enabled
    ? 'DELETE FROM disabled_packages WHERE name = ?'
    : 'INSERT OR IGNORE INTO disabled_packages VALUES (?)';
  return writeOne(database, sql, name);
}

/** Undoes the installation and every approval of a package. `deleteUnneededRevisions` removes its files later. */
export function forgetPackage(database: Database, name: string): void {
  database.write(() => {
    database.statement('DELETE FROM installations WHERE name = ?').run(name);
    database
      .statement(
        'UPDATE revisions SET approved_at = NULL, approved_source = NULL, held_until = 0 WHERE name = ?',
      )
      .run(name);
    database.statement('DELETE FROM name_claims WHERE name = ?').run(name);
    setEnabled(database, name, true);
  });
}
