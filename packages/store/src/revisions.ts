import { randomUUID } from 'node:crypto';
import { lstat, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '@farero/base';
import type { Database } from './database/database.ts';
import { createHome, type Home } from './home.ts';
import { explainStoreFailure } from './store-failure.ts';

const STAGING_PREFIX = 'revision-';
/** Far longer than anyone leaves a review open. */
const ABANDONED_AFTER_MS = 7 * 24 * 3_600_000;

/** One exact set of a package's files, kept for as long as a run may refer to it. */
export interface Revision {
  digest: string;
  name: string;
  version?: string;
  /** Where these files were first seen. */
  source: string;
  folder: string;
}

export function findRevision(home: Home, database: Database, digest: string): Revision | undefined {
  const row = database
    .statement<{ name: string; version: string | null; source: string }>(
      'SELECT name, version, source FROM revisions WHERE digest = ?',
    )
    .get(digest);
  if (row === undefined) return undefined;
  const { name, version, source } = row;
  return { digest, name, ...(version !== null && { version }), source, folder: folderOf(home, digest) };
}

/** Gives `work` a path to assemble a revision at, and removes whatever it leaves there. */
export async function withStagingFolder<T>(home: Home, work: (staged: string) => Promise<T>): Promise<T> {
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
 * Moves a staged folder into place in one step, records it, and returns its new path.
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
    if (!(await moveUnlessTaken(staged.folder, folder)) && !(await isIntact(folder))) {
      await rename(folder, path.join(path.dirname(staged.folder), randomUUID()));
      await moveUnlessTaken(staged.folder, folder);
    }
  } catch (error) {
    throw explainStoreFailure(home.revisions, error);
  }
  database.write(() =>
    database
      .statement(
        'INSERT INTO revisions (digest, name, version, source, stored_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
      )
      .run(staged.digest, staged.name, staged.version ?? null, staged.source, Date.now()),
  );
  return folder;
}

// A colon would split the path in PATH-like variables, and Windows forbids it.
function folderOf(home: Home, digest: string): string {
  return path.join(home.revisions, digest.replace(':', '-'));
}

async function moveUnlessTaken(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST', 'ENOTDIR'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** Frees the space that killed installations left. Failing to, or losing the race to, harms nothing. */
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
