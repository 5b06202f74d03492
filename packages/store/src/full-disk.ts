// Error messages are ignored here: an agent or a command can print anything, and they do not name the disk.
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, hasCode, messageOf } from '@farero/base';
import type { Home } from './home.ts';
import { explainStoreFailure } from './store-failure.ts';

/** A disk with less free space counts as full, since a failed write can leave a little room. */
const MIN_FREE_BYTES = 1024 * 1024;

/** A full home folder is no task's fault, so its error ends the owner and leaves the run to be resumed. */
export function asFullDisk(home: Home, error: unknown): Error | undefined {
  if (hasCode(error, 'disk-full')) return error;
  return asFullDiskAt(home.folder, error);
}

/** The `disk-full` error that names `folder`, if work there failed with `error` and that folder's disk is full. */
export function asFullDiskAt(folder: string, error: unknown): Error | undefined {
  // The error's code counts too, since the partial files may have been deleted, which frees the space.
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

/** The device of `file`, or of its nearest ancestor that exists. */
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
    // A total of 0 means that the file system does not report that figure.
    return (blocks > 0 && free * bsize < MIN_FREE_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}
