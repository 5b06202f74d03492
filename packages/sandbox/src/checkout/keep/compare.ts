import type { Stats } from 'node:fs';
import { unlessMissing } from '../../paths.ts';
import { onDisk, statsAt, walk } from '../../raw-paths.ts';
import type { CheckoutStore } from '../blobs.ts';
import { byPath, isSameEntry, kindOf, type Change } from '../entries.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import { isReadable, type TemporaryAccess } from '../permissions.ts';
import { isUnchanged, modeOf, storeKept } from './kept-entries.ts';
import { readKeptFiles, type KeptFile, type KeptState } from './kept-state.ts';
import { chooseLooseFiles } from './loose-files.ts';
import { scanStamps } from './scan-stamps.ts';

export interface Comparison {
  changes: Change[];
  /** Changed paths that have no copy: folders that tools rebuild, and what is too large. A folder ends in a slash. */
  unkept: string[];
  /** Changed after `until`, and so by someone else. */
  later: Change[];
}

interface CompareOptions {
  /** Absent while a writer is at work. */
  permissions?: TemporaryAccess;
  /** When the writers stopped, if that was some time ago. */
  until?: number;
}

/** Compares the files themselves, so that a writer cannot hide a change through git's rules or index. */
export async function compareWithKept(
  store: CheckoutStore,
  folder: string,
  state: KeptState,
  { permissions, until = Infinity }: CompareOptions,
): Promise<Comparison> {
  const { git, blobs } = store;
  const { scope, repositories } = state;
  const kept = readKeptFiles(folder, state);
  const canRead = (path: string, stats: Stats): boolean => {
    permissions?.grant(path, stats);
    return isReadable(scope.top, path, stats);
  };
  const { stale, added, unreadable } = scanStamps(state, kept, canRead);
  const fresh = await chooseLooseFiles(scope, added, { git, repositories, canRead });
  const changed = new Map<string, KeptFile>();
  for (const [path, stats] of stale) {
    const file = kept.get(path);
    if (file && !(stats && (await isUnchanged(file, onDisk(scope.top, path), stats).catch(unlessMissing))))
      changed.set(path, { ...file, mode: modeOf(file, stats) });
  }
  const befores = await storeKept(store, changed);
  // Only new files are checked. A kept file has its earlier answer, since a writer may have removed the rules.
  const ignored = await ignoredAmong(git, repositories, [...fresh.taken.keys()]);

  const found: Comparison = { changes: [], later: [], unkept: [] };
  for (const path of [...befores.keys(), ...fresh.taken.keys()]) {
    const [before, stats] = [befores.get(path), stale.get(path) ?? fresh.taken.get(path)];
    const after = stats && (await blobs.addEntry(onDisk(scope.top, path), stats).catch(unlessMissing));
    if (isSameEntry(before, after)) continue;
    const isLater = stats !== undefined && stats.ctimeMs > until;
    const isIgnored = kept.get(path)?.ignored ?? (ignored.has(path) || undefined);
    (isLater ? found.later : found.changes).push({ path, before, after, ignored: isIgnored });
  }
  const lost = [...changed.keys()].filter((path) => !befores.has(path));
  const uncopied = [...state.rebuilt, ...state.unkept].filter((path) => hasChanged(state, path, until));
  const isFolder = (path: string): boolean => kindOf(statsAt(scope.top, path) ?? kept.get(path)) !== 'file';
  found.unkept = [...unreadable, ...fresh.rebuilt, ...fresh.unkept, ...lost, ...uncopied]
    .map((path) => (isFolder(path) ? `${path}/` : path))
    .sort();
  found.changes.sort(byPath);
  return found;
}

function hasChanged({ scope, at }: KeptState, path: string, until: number): boolean {
  for (const [, { ctimeMs }] of walk(scope.top, path)) if (ctimeMs > at && ctimeMs <= until) return true;
  return statsAt(scope.top, path) === undefined;
}
