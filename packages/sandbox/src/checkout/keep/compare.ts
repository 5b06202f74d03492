import type { Stats } from 'node:fs';
import { codeOf } from '@farero/base';
import type { Git } from '../../git/git.ts';
import type { Environment } from '../../process/environment.ts';
import type { Blobs } from '../blobs.ts';
import { byPath, isSameEntry, kindOf, type Change, type Entry } from '../entries.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import { isReadable, type LentPermissions } from '../permissions.ts';
import { onDisk, parentOf, statsAt, walk } from '../../raw-files.ts';
import { readObjects } from '../../git/read-objects.ts';
import { readKeptFiles, type KeptFile, type KeptState } from './kept-state.ts';
import { chooseLooseFiles } from './loose-files.ts';
import { isInScope } from './scope.ts';
import { stampOf } from './stamps.ts';

/** Some file systems count in steps this long, so a write just after the keeping may leave a stamp as it was. */
const COARSEST_CLOCK_MS = 2000;

/** How a checkout differs from its kept state. */
export interface Comparison {
  changes: Change[];
  /** Changed too, with no copy of one side: folders that tools rebuild, and what is too large. A folder ends in a slash. */
  unkept: string[];
  /** Changed after `until`, and so by someone else. */
  later: Change[];
}

export interface CompareOptions {
  env: Environment;
  /** Gets both sides of each change. */
  blobs: Blobs;
  /** Absent while a writer is at work. */
  permissions?: LentPermissions;
  /** When the writers stopped, if that was some time ago. */
  until?: number;
}

/** It goes by the files alone, so nothing that a writer did to git's rules or index can hide a change. */
export async function compareWithKept(
  folder: string,
  state: KeptState,
  options: CompareOptions,
): Promise<Comparison> {
  const { env, blobs, permissions, until = Infinity } = options;
  const { scope } = state;
  const [kept, git] = [await readKeptFiles(folder, state), { cwd: scope.top, env }];
  const repositories = state.repositories.map(({ prefix }) => prefix);
  const canRead = (path: string, stats: Stats): boolean => {
    permissions?.lend(path, stats);
    return isReadable(scope.top, path, stats);
  };
  const { suspects, added, unreadable } = findSuspects(state, kept, canRead);
  const news = await chooseLooseFiles(scope, added, { git, repositories, canRead });
  const befores = await readBefores(git, blobs, [...suspects.keys()], kept);

  const found: Comparison = { changes: [], later: [], unkept: [] };
  const unkept = [...unreadable, ...news.rebuilt, ...news.unkept];
  for (const [path, stats] of [...suspects, ...news.taken]) {
    const before = befores.get(path);
    if (kept.has(path) && before === undefined) unkept.push(path);
    else {
      const after = stats && (await blobs.addEntry(onDisk(scope.top, path), stats).catch(unlessRemoved));
      const isLater = after !== undefined && (stats?.ctimeMs ?? 0) > until;
      if (!isSameEntry(before, after)) (isLater ? found.later : found.changes).push({ path, before, after });
    }
  }
  for (const path of [...state.rebuilt, ...state.unkept])
    if (hasChanged(state, path, until)) unkept.push(path);
  found.unkept = unkept
    .map((path) => (statsAt(scope.top, path)?.isFile() || kept.has(path) ? path : `${path}/`))
    .sort();

  const untracked = found.changes
    .map(({ path }) => path)
    .filter((path) => kept.get(path)?.object === undefined);
  const ignored = await ignoredAmong(git, repositories, untracked);
  for (const change of found.changes.sort(byPath)) if (ignored.has(change.path)) change.ignored = true;
  return found;
}

/** `suspects` were kept and may have changed; each has its stats, unless it is gone. `added` are the outermost new paths. */
function findSuspects(
  { scope, at, rebuilt, unkept }: KeptState,
  kept: Map<string, KeptFile>,
  canRead: (path: string, stats: Stats) => boolean,
): { suspects: Map<string, Stats | undefined>; added: string[]; unreadable: string[] } {
  const suspects = new Map<string, Stats | undefined>();
  const [added, unreadable]: [string[], string[]] = [[], []];
  const [skipped, seen, entered] = [new Set([...rebuilt, ...unkept]), new Set<string>(), new Set<string>()];
  const visit = (path: string, stats: Stats): boolean => {
    if (path === '') return true;
    if (skipped.has(path) || !isInScope(scope, path) || kindOf(stats) === 'other') return false;
    const stamp = kept.get(path)?.stamp;
    if (stamp === undefined) return !added.push(path);
    seen.add(path);
    const [mode, , changedMs] = stamp;
    const isSuspect = stats.isDirectory()
      ? stats.mode !== mode
      : changedMs > at - COARSEST_CLOCK_MS || stampOf(stats).some((value, field) => value !== stamp[field]);
    if ((isSuspect || stats.isDirectory()) && !canRead(path, stats)) return !unreadable.push(path);
    if (isSuspect) suspects.set(path, stats);
    return stats.isDirectory();
  };
  for (const [folder] of walk(scope.top, '', visit)) entered.add(folder);

  for (const path of kept.keys()) {
    if (path === '' || seen.has(path) || unreadable.some((folder) => path.startsWith(`${folder}/`))) continue;
    // A file system that ignores case may list it under another spelling.
    const stats = entered.has(parentOf(path)) ? statsAt(scope.top, path) : undefined;
    if (stats?.isDirectory()) entered.add(path);
    suspects.set(path, kindOf(stats) === 'other' ? undefined : stats);
  }
  return { suspects, added, unreadable };
}

/** A path is left out if its content is gone, as when a writer with no sandbox has removed `.git`. */
async function readBefores(
  git: Git,
  blobs: Blobs,
  paths: string[],
  kept: Map<string, KeptFile>,
): Promise<Map<string, Entry>> {
  const befores = new Map<string, Entry>();
  const inGit = new Map<string, { path: string; mode: number; id: string; size: number }[]>();
  for (const path of paths) {
    const { stamp: [mode = 0, size = 0] = [], copy, object } = kept.get(path) ?? {};
    if (kindOf({ mode }) === 'folder') befores.set(path, { mode });
    else if (copy !== undefined) {
      const digest = await blobs.addFile(copy).catch(unlessRemoved);
      if (digest !== undefined) befores.set(path, { mode, digest });
    } else if (object) {
      const wanted = inGit.get(object.gitDir) ?? [];
      inGit.set(object.gitDir, wanted);
      wanted.push({ path, mode, id: object.id, size });
    }
  }
  for (const [gitDir, wanted] of inGit) {
    if (statsAt(gitDir, 'HEAD') === undefined) continue;
    const repository = {
      ...git,
      variables: { GIT_DIR: gitDir, GIT_WORK_TREE: git.cwd, GIT_NO_REPLACE_OBJECTS: '1' },
    };
    for await (const [{ path, mode }, content] of readObjects(repository, wanted))
      befores.set(path, { mode, digest: await blobs.add(content) });
  }
  return befores;
}

function hasChanged({ scope, at }: KeptState, path: string, until: number): boolean {
  for (const [, { ctimeMs }] of walk(scope.top, path)) if (ctimeMs > at && ctimeMs <= until) return true;
  return statsAt(scope.top, path) === undefined;
}

function unlessRemoved(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}
