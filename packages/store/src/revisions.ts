import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { lstat, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '@farero/base';
import type { Database } from './database/database.ts';
import { readRows, writeOne } from './database/queries.ts';
import { createHome, type Home } from './home.ts';
import { explainStoreFailure } from './store-failure.ts';

const STAGING_PREFIX = 'revision-';
/** Far longer than anyone leaves a review open. */
const ABANDONED_AFTER_MS = 7 * 24 * 3_600_000;
const HOLD_MS = 24 * 3_600_000;
const REPLACED_HOLD_MS = 3_600_000;

/** One exact set of a package's files, kept for as long as a run may refer to it. */
export interface Revision {
  digest: string;
  name: string;
  version?: string;
  /** Where these files were first seen. */
  source: string;
  /** Where the user approved them from, if they have. */
  approvedSource?: string;
  folder: string;
}

export function findRevision(home: Home, database: Database, digest: string): Revision | undefined {
  const sql =
    'SELECT digest, name, version, source, approved_source AS approvedSource FROM revisions WHERE digest = ?';
  const [row] = readRows<Omit<Revision, 'folder'>>(database, [], sql, digest);
  return row && { ...row, folder: folderOf(home, digest) };
}

/** Gives `work` a path to assemble a revision at, and removes whatever it leaves there. */
export async function withStagingFolder<T>(home: Home, work: (staged: string) => T | Promise<T>): Promise<T> {
  createHome(home);
  await removeAbandoned(home);
  const parent = await mkdtemp(path.join(home.scratch, STAGING_PREFIX)).catch((error: unknown) => {
    throw explainStoreFailure(home.scratch, error);
  });
  try {
    return await work(path.join(parent, 'package'));
  } finally {
    await rm(parent, { recursive: true, force: true });
  }
}

/**
 * Moves a staged folder into place in one step, records and holds it, and returns its new path.
 * A folder that is there already is kept if `isIntact` says so, since a run may be reading it.
 */
export async function placeRevision(
  home: Home,
  database: Database,
  staged: Revision,
  isIntact: (folder: string) => Promise<boolean>,
): Promise<string> {
  const folder = folderOf(home, staged.digest);
  try {
    // Inside the transaction, so that a sweep never finds the folder without its row.
    const isNew = database.write(() => {
      database
        .statement(
          'INSERT INTO revisions (digest, name, version, source, stored_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
        )
        .run(staged.digest, staged.name, staged.version ?? null, staged.source, Date.now());
      holdRevision(database, staged.digest);
      return moveUnlessTaken(staged.folder, folder);
    });
    if (!isNew && !(await isIntact(folder))) {
      await rename(folder, path.join(path.dirname(staged.folder), randomUUID()));
      moveUnlessTaken(staged.folder, folder);
    }
  } catch (error) {
    throw explainStoreFailure(home.revisions, error);
  }
  return folder;
}

/** Keeps a revision for a day from now, whether or not anything needs it. */
export function holdRevision(database: Database, digest: string, ms = HOLD_MS): void {
  writeOne(database, 'UPDATE revisions SET held_until = ? WHERE digest = ?', Date.now() + ms, digest);
}

/** Call it before an installed revision is replaced or removed, since another command may be about to open it. */
export function holdReplacedRevision(database: Database, digest: string): void {
  holdRevision(database, digest, REPLACED_HOLD_MS);
}

// A colon would split the path in PATH-like variables, and Windows forbids it.
function folderOf(home: Home, digest: string): string {
  return path.join(home.revisions, digest.replace(':', '-'));
}

function moveUnlessTaken(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST', 'ENOTDIR'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** Removes the staging folders that killed installations left. A failure is ignored, as it only costs space. */
async function removeAbandoned(home: Home): Promise<void> {
  const names = await readdir(home.scratch).catch(() => []);
  const folders = names
    .filter((name) => name.startsWith(STAGING_PREFIX))
    .map((name) => path.join(home.scratch, name));
  await Promise.allSettled(
    folders.map(async (folder) => {
      const { mtimeMs } = await lstat(folder);
      if (Date.now() - mtimeMs > ABANDONED_AFTER_MS) await rm(folder, { recursive: true });
    }),
  );
}
