import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { realPathOf, statsOf } from '../paths.ts';

export interface GitFolders {
  /** Holds this work tree's HEAD and index. */
  own: string;
  /** Holds objects, refs, settings and hooks. The same as `own`, except in a linked worktree. */
  common: string;
}

/** Follows a work tree's `.git` as git does, without the cost of starting it. */
export function gitFoldersOf(root: string): GitFolders | undefined {
  const dotGit = realPathOf(join(root, '.git'));
  if (dotGit === undefined) return undefined;
  const pointer = linesOf(dotGit)[0]?.replace(/^gitdir: /, '');
  const own = pointer === undefined ? dotGit : realPathOf(resolve(root, pointer));
  if (own === undefined) return undefined;
  return { own, common: realPathOf(resolve(own, linesOf(join(own, 'commondir'))[0] ?? '.')) ?? own };
}

/** The other object stores that `objects` borrows from, directly or not. */
export function alternatesOf(objects: string): string[] {
  const stores = new Set([objects]);
  for (const store of stores) {
    for (const line of linesOf(join(store, 'info/alternates'))) {
      const other = realPathOf(resolve(store, line));
      if (other !== undefined) stores.add(other);
    }
  }
  return [...stores].slice(1);
}

function linesOf(file: string): string[] {
  return statsOf(file)?.isFile() ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [];
}
