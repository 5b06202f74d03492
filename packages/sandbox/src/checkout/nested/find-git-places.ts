import { readdirSync, type Dirent, type Stats } from 'node:fs';
import { ifAccessible } from '../../paths.ts';
import { childOf, onDisk, statsAt } from '../../raw-paths.ts';
import type { TemporaryAccess } from '../permissions.ts';

/** The places from which git would take a repository's settings and hooks. */
export interface GitPlaces {
  /** Under any name: git also takes the folder that it is started in for a repository, if it has this shape. */
  gitDirs: string[];
  /** Each `.git` that is a file or a link. */
  pointers: string[];
}

/** `look` gives the entry of that name in the folder. */
export function hasShapeOfGitDir(look: (name: string) => Stats | undefined): boolean {
  const has = (name: string): boolean => look(name) !== undefined;
  return look('HEAD')?.isDirectory() === false && (has('commondir') || (has('objects') && has('refs')));
}

/** Looks in all of `start` but the `skipped` paths, folders that tools rebuild included. Follows no link. */
export function findGitPlaces(
  top: string,
  start: string,
  skipped: Set<string>,
  permissions: TemporaryAccess,
): GitPlaces {
  const list = (folder: string): Dirent[] | undefined =>
    ifAccessible(() => readdirSync(onDisk(top, folder), { encoding: 'latin1', withFileTypes: true }));
  // Git can work in a folder that cannot be listed.
  const listLocked = (folder: string): Dirent[] => {
    const stats = statsAt(top, folder);
    if (stats) permissions.grant(folder, stats);
    return list(folder) ?? [];
  };
  const places: GitPlaces = { gitDirs: [], pointers: [] };
  const waiting = [start];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    const entries = list(folder) ?? listLocked(folder);
    // Only the file system knows whether it ignores case.
    const mayHaveHead = entries.some((entry) => entry.name.toLowerCase() === 'head');
    if (mayHaveHead && hasShapeOfGitDir((name) => statsAt(top, childOf(folder, name))))
      places.gitDirs.push(folder);
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (skipped.has(path)) continue;
      if (entry.isDirectory()) waiting.push(path);
      else if (entry.name.toLowerCase() === '.git') places.pointers.push(path);
    }
  }
  return places;
}
