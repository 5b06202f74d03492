// No error's words are read here: an agent or a command can print any, and they do not say which disk is full.
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, hasCode, messageOf } from '@farero/base';
import type { Home } from './home.ts';
import { explainStoreFailure } from './store-failure.ts';

/** A write that failed can leave a little room behind. */
const MIN_FREE_BYTES = 1024 * 1024;

/** A full home folder is no task's fault, so its error ends the owner and leaves the run to be resumed. */
export function asFullDisk(home: Home, error: unknown): Error | undefined {
  if (hasCode(error, 'disk-full')) return error;
  return asFullDiskAt(home.folder, error);
}

/** The `disk-full` error that names `folder`, if work there failed with `error` and that folder's disk is full. */
export function asFullDiskAt(folder: string, error: unknown): Error | undefined {
  // The failed work may have been cleared away since, so the system's own report counts as well as a look at the disk.
  if (!ranOutOfSpaceIn(folder, error) && !isFull(folder)) return undefined;
  const cause = Object.assign(new Error(messageOf(error), { cause: error }), { code: 'ENOSPC' });
  return explainStoreFailure(folder, cause) as Error;
}

function ranOutOfSpaceIn(folder: string, error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') return ranOutOfSpaceIn(folder, error.cause);
  const { path, dest = path } = error as { path?: string; dest?: string };
  // A write to an open file reports no path, and then only the disk can tell.
  return dest !== undefined && deviceOf(dest) === deviceOf(folder);
}

/** Of the nearest folder that exists, if `file` does not. */
function deviceOf(file: string): number {
  const parent = dirname(file);
  return existsSync(file) || parent === file ? statSync(file).dev : deviceOf(parent);
}

function isFull(folder: string): boolean {
  try {
    // A read-only disk reports no room either.
    accessSync(folder, constants.W_OK);
    const { bsize, blocks, bfree, bavail, files, ffree } = statfsSync(folder);
    const free = process.getuid?.() === 0 ? bfree : bavail;
    // A total of 0 means that the file system does not count.
    return (blocks > 0 && free * bsize < MIN_FREE_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}
