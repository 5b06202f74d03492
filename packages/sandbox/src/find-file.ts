import { realpathSync, type Stats } from 'node:fs';
import { basename, relative } from 'node:path';
import { isWithin } from '@farero/base';
import { ifAccessible } from './paths.ts';
import { childOf, childrenOf, onDisk, parentOf, statsAt, toRaw, toText } from './raw-paths.ts';

export interface FoundFile {
  /** From the top, with no link among its folders. */
  path: string;
  onDisk: string | Buffer;
  stats: Stats;
}

/**
 * Finds a file or a link by its path from `top`, unless a link on the way leads out. A name that is not UTF-8 is found
 * as it is printed, with replacement characters.
 */
export function findFile(top: string, path: string): FoundFile | undefined {
  let raw = '';
  for (const name of path.split('/')) {
    const spelt = name.includes('\uFFFD')
      ? childrenOf(top, raw).find((child) => toText(basename(child)) === name)
      : undefined;
    raw = spelt ?? childOf(raw, toRaw(name));
  }
  const folder = ifAccessible(() => realpathSync.native(onDisk(top, parentOf(raw)), 'latin1'));
  if (folder === undefined || !isWithin(toRaw(top), folder)) return undefined;
  const real = childOf(relative(toRaw(top), folder), basename(raw));
  const stats = statsAt(top, real);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  return { path: toText(real), onDisk: onDisk(top, real), stats };
}
