import type { Stats } from 'node:fs';
import { foldCase, isInside, parentOf, statsAt, walk } from '../../raw-paths.ts';
import { kindOf } from '../entries.ts';
import { isSameStamp, stampOf } from './index-listing.ts';
import type { KeptFile, KeptState } from './kept-state.ts';
import { isInScope } from './scope.ts';

/** Some file systems' times are this coarse, so a write just after the state was kept may not change a stamp. */
const COARSEST_CLOCK_MS = 2000;

export interface StampScan {
  /** Kept, and perhaps changed. Each has its stats, unless it is gone. */
  stale: Map<string, Stats | undefined>;
  /** The outermost new paths. */
  added: string[];
  unreadable: string[];
}

/** Looks at every file's stamp, and at no file's content. */
export function scanStamps(
  { scope, at, rebuilt, unkept }: KeptState,
  kept: Map<string, KeptFile>,
  canRead: (path: string, stats: Stats) => boolean,
): StampScan {
  const { stale, added, unreadable }: StampScan = { stale: new Map(), added: [], unreadable: [] };
  const [skipped, seen, entered] = [new Set([...rebuilt, ...unkept]), new Set(['']), new Set<string>()];
  const enters = (path: string, stats: Stats): boolean => {
    if (path === '') return true;
    if (skipped.has(path) || !isInScope(scope, path) || kindOf(stats) === 'other') return false;
    const file = kept.get(path);
    if (file === undefined) {
      added.push(path);
      return false;
    }
    seen.add(path);
    const isStale = stats.isDirectory()
      ? stats.mode !== file.mode
      : file.changedMs > at - COARSEST_CLOCK_MS || !isSameStamp(file, stampOf(stats));
    if ((isStale || stats.isDirectory()) && !canRead(path, stats)) {
      unreadable.push(path);
      return false;
    }
    if (isStale) stale.set(path, stats);
    return stats.isDirectory();
  };
  for (const [folder] of walk(scope.top, '', enters)) entered.add(folder);

  const [unseeable, newNames] = [[...unreadable, ...unkept], new Set(added.map(foldCase))];
  for (const path of kept.keys()) {
    if (seen.has(path) || unseeable.some((folder) => isInside(folder, path))) continue;
    // A file system that ignores case also finds it under another spelling. If that one is new, it was renamed.
    const stats = entered.has(parentOf(path)) ? statsAt(scope.top, path) : undefined;
    const isThere = stats !== undefined && kindOf(stats) !== 'other' && !newNames.has(foldCase(path));
    if (isThere && stats.isDirectory()) entered.add(path);
    stale.set(path, isThere ? stats : undefined);
  }
  return { stale, added, unreadable };
}
