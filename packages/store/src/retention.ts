import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Plan } from '@farero/workflows';
import type { Database } from './database/database.ts';
import { readColumn, writeOne } from './database/queries.ts';
import type { Home } from './home.ts';
import { findRevision, withStagingFolder } from './revisions.ts';
import { MAX_FILE_BYTES } from './settings/readers.ts';
import { explainStoreFailure } from './store-failure.ts';

/** Keeps a revision for as long as the run is stored. Returns false if the store does not have it. */
export function pinRevision(database: Database, run: string, digest: string): boolean {
  const sql = 'INSERT OR REPLACE INTO run_revisions SELECT ?, digest FROM revisions WHERE digest = ?';
  return database.statement(sql).run(run, digest).changes > 0;
}

/** Call it in the transaction that creates the run, so that no sweep deletes a revision in between. */
export function pinRevisions(database: Database, run: string, { packages }: Plan): void {
  for (const { name, revision } of packages) {
    if (!pinRevision(database, run, revision)) throw revisionRemoved(name, revision);
  }
}

export function revisionRemoved(name: string, digest: string): FareroError {
  const message = `Another command has just removed ${name} at ${digest}.`;
  const hint = 'See what is installed with farero plugins list, then try again.';
  return new FareroError('refused', 'revision-removed', message, { hint });
}

/** From now on, the approved revisions that this file pins are kept. */
export function rememberProject(database: Database, file: string): void {
  writeOne(database, 'INSERT OR IGNORE INTO projects VALUES (?)', file);
}

/** Deletes each revision that no installation, run, project or hold needs, and gives their digests. */
export async function deleteUnneededRevisions(home: Home, database: Database): Promise<string[]> {
  const deleted = database.write(() =>
    readColumn(
      database,
      `DELETE FROM revisions
         WHERE held_until <= ?
           AND digest NOT IN (SELECT digest FROM run_revisions)
           AND NOT EXISTS (SELECT 1 FROM installations i WHERE revisions.digest IN (i.digest, i.previous_digest))
           AND NOT (approved_at IS NOT NULL AND digest IN (SELECT value FROM json_each(?)))
         RETURNING digest`,
      Date.now(),
      JSON.stringify(pinnedByProjects(database)),
    ),
  );
  // Folders go after the rows, so that a crash never leaves a row with no folder.
  await withStagingFolder(home, (trash) => moveUnrecordedFolders(home, database, trash));
  return deleted;
}

/** The digests that project files pin. A project that pins none is forgotten. */
function pinnedByProjects(database: Database): string[] {
  return readColumn(database, 'SELECT file FROM projects').flatMap((file) => {
    const digests = digestsIn(file);
    if (digests.length === 0) database.statement('DELETE FROM projects WHERE file = ?').run(file);
    return digests;
  });
}

/** The file is searched and not parsed, so that one with a typo or a merge conflict in it keeps its revisions. */
function digestsIn(file: string): string[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    return readFileSync(file, 'utf8').match(/sha256:[0-9a-f]{64}/g) ?? [];
  } catch {
    return [];
  }
}

/** Moves the folders that have no row. It holds the write lock, so that none is being placed meanwhile. */
function moveUnrecordedFolders(home: Home, database: Database, trash: string): void {
  try {
    database.write(() => {
      for (const name of readdirSync(home.revisions)) {
        // Also matches a file that is named after the folder, with an extension.
        const hex = /^sha256-([0-9a-f]{64})(\.|$)/.exec(name)?.[1];
        if (hex === undefined || findRevision(home, database, `sha256:${hex}`)) continue;
        renameSync(path.join(home.revisions, name), `${trash}-${name}`);
      }
    });
  } catch (error) {
    throw explainStoreFailure(home.revisions, error);
  }
}
