import type { Stats } from 'node:fs';
import { unlessMissing } from '../../paths.ts';
import { onDisk, statsAt, walk, withFoldersAbove } from '../../raw-paths.ts';
import { byPath, isSameEntry, kindOf } from '../entries.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import { isReadable, type TemporaryAccess } from '../permissions.ts';
import type { CheckoutRecord, Comparison } from '../record.ts';
import { withoutHeadMoves } from './head-moves.ts';
import type { LastSigns } from './heartbeat.ts';
import { committedAmong, isUnchanged, storeKept } from './kept-entries.ts';
import { readKeptFiles, type KeptFile, type KeptState } from './kept-state.ts';
import { chooseLooseFiles } from './loose-files.ts';
import { scanStamps } from './scan-stamps.ts';

interface CompareOptions {
  /** Absent while a writer is at work. */
  permissions?: TemporaryAccess;
  /** Given if the writers may have stopped some time ago. */
  signs?: LastSigns;
}

/** Compares the files themselves, so that a writer cannot hide a change through git's rules or index. */
export async function compareWithKept(
  record: CheckoutRecord,
  folder: string,
  state: KeptState,
  { permissions, signs }: CompareOptions,
): Promise<Comparison> {
  const { git, blobs } = record;
  const until = signs?.until ?? Infinity;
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
      changed.set(path, file);
  }
  const [befores, committed] = await Promise.all([
    storeKept(record, changed),
    committedAmong(git, changed.values()),
  ]);
  // Only new files are checked. A kept file has its earlier answer, since a writer may have removed the rules.
  const ignored = await ignoredAmong(git, repositories, [...fresh.taken.keys()]);

  const found: Comparison = { changes: [], later: [], unkept: [] };
  for (const path of [...befores.keys(), ...fresh.taken.keys()]) {
    const [before, stats] = [befores.get(path), stale.get(path) ?? fresh.taken.get(path)];
    const after = stats && (await blobs.addEntry(onDisk(scope.top, path), stats).catch(unlessMissing));
    if (isSameEntry(before, after)) continue;
    const isLater = stats ? stats.ctimeMs > until : signs !== undefined && isDeletedLater(state, path, signs);
    const file = kept.get(path);
    const isIgnored = file?.ignored ?? (ignored.has(path) || undefined);
    const inGit = (file && committed.has(file)) || undefined;
    (isLater ? found.later : found.changes).push({ path, before, after, ignored: isIgnored, inGit });
  }
  if (state.lastMove !== undefined)
    found.changes = await withoutHeadMoves(record, found.changes, state.lastMove, until);
  const lost = [...changed.keys()].filter((path) => !befores.has(path));
  const uncopied = [...state.rebuilt, ...state.unkept].filter((path) => hasChanged(state, path, until));
  const isFolder = (path: string): boolean => kindOf(statsAt(scope.top, path) ?? kept.get(path)) !== 'file';
  found.unkept = [...unreadable, ...fresh.rebuilt, ...fresh.unkept, ...lost, ...uncopied]
    .map((path) => (isFolder(path) ? `${path}/` : path))
    .sort();
  found.changes.sort(byPath);
  return found;
}

/** In doubt it counts as later, so that `undo` names its copy and leaves the checkout as the person has it. */
function isDeletedLater({ scope }: KeptState, path: string, { until, paths }: LastSigns): boolean {
  if (paths?.has(path) === false) return false;
  const nearest = [...withFoldersAbove(path), ''].flatMap((above) => statsAt(scope.top, above) ?? []).at(0);
  return nearest !== undefined && nearest.ctimeMs > until;
}

function hasChanged({ scope, at }: KeptState, path: string, until: number): boolean {
  for (const [, { ctimeMs }] of walk(scope.top, path)) if (ctimeMs > at && ctimeMs <= until) return true;
  return statsAt(scope.top, path) === undefined;
}
