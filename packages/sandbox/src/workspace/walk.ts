import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf, unlessOutOfReach } from '../paths.ts';

/** Yields `path` if it is not a folder, or else everything under it that is not one. Follows no link. */
export function* walkFiles(path: string, skip: (path: string) => boolean): Generator<string> {
  const stats = skip(path) ? undefined : statsOf(path);
  if (stats?.isDirectory()) yield* walkFolder(path, skip);
  else if (stats) yield path;
}

function* walkFolder(folder: string, skip: (path: string) => boolean): Generator<string> {
  for (const entry of unlessOutOfReach(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    if (skip(path)) continue;
    if (entry.isDirectory()) yield* walkFolder(path, skip);
    else yield path;
  }
}
