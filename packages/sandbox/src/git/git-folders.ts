import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  ancestorsOf,
  isRealFolder,
  joinUnresolved,
  pathsIn,
  realPathOf,
  realPathsOf,
  statsOf,
} from '../paths.ts';

export const OBJECT_STORES = ['objects', 'lfs/objects'];
export const SETTINGS_FILES = ['config', 'config.worktree'];

export interface GitFolders {
  /** Holds this work tree's HEAD and index. */
  own: string;
  /** Holds objects, refs, settings and hooks. The same as `own`, except in a linked worktree. */
  common: string;
}

export function isGitDir(path: string): boolean {
  return isRealFolder(path) && statsOf(join(path, 'HEAD'))?.isFile() === true;
}

/** Follows a work tree's `.git` as git does, without starting git. */
export function gitFoldersOf(root: string): GitFolders | undefined {
  const dotGit = realPathOf(join(root, '.git'));
  if (dotGit === undefined) return undefined;
  const pointer = linesOf(dotGit)[0]?.replace(/^gitdir: /, '');
  const own = pointer === undefined ? dotGit : realPathOf(joinUnresolved(root, pointer));
  if (own === undefined) return undefined;
  return { own, common: realPathOf(joinUnresolved(own, linesOf(join(own, 'commondir'))[0] ?? '.')) ?? own };
}

/** The nearest folder with a repository, at or above the real path `folder`. */
export function workTreeAround(folder: string): string | undefined {
  return [folder, ...ancestorsOf(folder)].find((above) => {
    const own = gitFoldersOf(above)?.own;
    return own !== undefined && statsOf(join(own, 'HEAD')) !== undefined;
  });
}

/**
 * A text that changes when HEAD is pointed elsewhere: the branch or commit in HEAD's file, or the newest table of a
 * repository that keeps its refs in a reftable. It starts no git, so it can be polled.
 */
export function headStampOf(root: string): string | undefined {
  const own = gitFoldersOf(root)?.own;
  if (own === undefined) return undefined;
  const lines = ['HEAD', 'reftable/tables.list'].flatMap((name) => linesOf(join(own, name)));
  return lines.at(-1)?.replace(/^ref: refs\/heads\//, '');
}

/** The `.git` file of each work tree that `gitDir` knows as linked to it. */
export function linkedWorktreesOf(gitDir: string): string[] {
  return pathsIn(join(gitDir, 'worktrees')).flatMap((own) =>
    realPathsOf(linesOf(join(own, 'gitdir')).map((line) => joinUnresolved(own, line))),
  );
}

/** The real path of a folder in a git directory. A link is followed only to a store among the workspace's `gitDirs`. */
export function realSubfolder(gitDir: string, name: string, gitDirs: string[]): string | undefined {
  const [named, real] = [join(gitDir, name), realPathOf(join(gitDir, name))];
  if (real === undefined || !isRealFolder(real)) return undefined;
  return real === named || (gitDirs.includes(real) && !isGitDir(real)) ? real : undefined;
}

/** The other object stores that `objects` borrows from, directly or not. */
export function alternatesOf(objects: string): string[] {
  const stores = new Set([objects]);
  for (const store of stores) {
    for (const line of linesOf(join(store, 'info/alternates'))) {
      const other = realPathOf(joinUnresolved(store, line));
      if (other !== undefined) stores.add(other);
    }
  }
  return [...stores].slice(1);
}

function linesOf(file: string): string[] {
  return statsOf(file)?.isFile() ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [];
}
