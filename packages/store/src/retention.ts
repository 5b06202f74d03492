import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Plan } from '@farero/workflows';
import type { Database } from './database/database.ts';
import type { Home } from './home.ts';
import { findRevision, withStagingFolder } from './revisions.ts';
import { pinRevision } from './runs/pin-revision.ts';
import { MAX_FILE_BYTES } from './settings/readers.ts';
import { explainStoreFailure } from './store-failure.ts';

/** Call it in the transaction that creates the run: a sweep then comes wholly before it or wholly after. */
export function pinRevisions(database: Database, run: string, { packages }: Plan): void {
  for (const { name, revision } of packages) {
    if (!pinRevision(database, run, revision)) throw revisionRemoved(name, revision);
  }
}

export function revisionRemoved(name: string, digest: string): FareroError {
  return new FareroError(
    'refused',
    'revision-removed',
    `Another command has just removed ${name} at ${digest}.`,
    {
      hint: 'See what is installed with farero plugins list, then try again.',
    },
  );
}

/** From now on, the approved revisions that this file pins are kept. */
export function rememberProject(database: Database, file: string): void {
  database.write(() => database.statement('INSERT OR IGNORE INTO projects VALUES (?)').run(file));
}

/** Deletes each revision that no installation, run, project or hold needs, and gives their digests. */
export async function deleteUnneededRevisions(home: Home, database: Database): Promise<string[]> {
  const deleted = database.write(() =>
    database
      .statement<{ digest: string }>(
        `DELETE FROM revisions
         WHERE held_until <= ?
           AND digest NOT IN (SELECT digest FROM run_revisions)
           AND NOT EXISTS (SELECT 1 FROM installations i WHERE revisions.digest IN (i.digest, i.previous_digest))
           AND NOT (approved_at IS NOT NULL AND digest IN (SELECT value FROM json_each(?)))
         RETURNING digest`,
      )
      .all(Date.now(), JSON.stringify(pinnedByProjects(database))),
  );
  // After the rows, so that a crash leaves a folder for the next sweep and never a row with no folder.
  await withStagingFolder(home, (bin) => {
    moveStrayFolders(home, database, bin);
    return Promise.resolve();
  });
  return deleted.map(({ digest }) => digest);
}

/** Forgets the projects that pin nothing. */
function pinnedByProjects(database: Database): string[] {
  return database
    .statement<{ file: string }>('SELECT file FROM projects')
    .all()
    .flatMap(({ file }) => {
      const digests = digestsIn(file);
      if (digests.length === 0) database.statement('DELETE FROM projects WHERE file = ?').run(file);
      return digests;
    });
}

/** Not parsed, so that a file with a typo or a merge conflict in it keeps its revisions. */
function digestsIn(file: string): string[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    return readFileSync(file, 'utf8').match(/sha256:[0-9a-f]{64}/g) ?? [];
  } catch {
    return [];
  }
}

/** As the only writer, since that is how a folder gets its row. */
function moveStrayFolders(home: Home, database: Database, bin: string): void {
  try {
    database.write(() => {
      for (const name of readdirSync(home.revisions)) {
        // A note beside a folder has its name, and an extension.
        const hex = /^sha256-([0-9a-f]{64})(\.|$)/.exec(name)?.[1];
        if (hex === undefined || findRevision(home, database, `sha256:${hex}`)) continue;
        renameSync(path.join(home.revisions, name), `${bin}-${name}`);
      }
    });
  } catch (error) {
    throw explainStoreFailure(home.revisions, error);
  }
}
