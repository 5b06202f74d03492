import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '@farero/base';

/** The folders above `path`, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export function realPathOf(path: string): string | undefined {
  return unlessOutOfReach(() => realpathSync.native(path));
}

/** What is at `path` itself, without following a final link. */
export function statsOf(path: string): Stats | undefined {
  return unlessOutOfReach(() => lstatSync(path, { throwIfNoEntry: false }));
}

const OUT_OF_REACH = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG']);

export function unlessOutOfReach<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}
