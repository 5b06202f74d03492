import { join } from 'node:path';
import { isWithin } from '@farero/base';
import { entriesIn, isInAny, realPathsOf, statsOf } from './paths.ts';

type Skip = (path: string, isFolder: boolean) => boolean;

/** Yields `path` if it is not a folder, or else everything under it that is not one. Follows no link. */
export function* walkFiles(path: string, skip: Skip = () => false): Generator<string> {
  const stats = statsOf(path);
  if (stats === undefined || skip(path, stats.isDirectory())) return;
  if (stats.isDirectory()) yield* walkFolder(path, skip);
  else yield path;
}

function* walkFolder(folder: string, skip: Skip): Generator<string> {
  for (const entry of entriesIn(folder)) {
    const path = join(folder, entry.name);
    if (skip(path, entry.isDirectory())) continue;
    if (entry.isDirectory()) yield* walkFolder(path, skip);
    else yield path;
  }
}

export interface Size {
  files: number;
  bytes: number;
}

/** What can be copied for each task without making it wait. */
export const QUICK_TO_COPY: Size = { files: 3000, bytes: 64 * 1024 * 1024 };

/** The size of `files` together. Undefined if that is over the limit, where it stops looking. */
export function sizeWithin(files: Iterable<string>, limit: Size): Size | undefined {
  const size = { files: 0, bytes: 0 };
  for (const file of files) {
    size.files += 1;
    size.bytes += statsOf(file)?.size ?? 0;
    if (size.files > limit.files || size.bytes > limit.bytes) return undefined;
  }
  return size;
}

/** A test for the paths under `top` that lie in one of `folders`. A folder that holds `top` excludes nothing. */
export function exclusionTest(top: string, folders: string[]): (path: string) => boolean {
  const inside = realPathsOf(folders).filter((path) => !isWithin(path, top));
  return (path) => isInAny(inside, path);
}
