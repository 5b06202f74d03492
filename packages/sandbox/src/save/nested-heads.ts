import { rawIo, tryGit } from '../git/git.ts';
import { listIndex } from '../git/trees.ts';
import type { OpenClone } from './open-clone.ts';
import type { Start } from './start.ts';
import { withIndex } from './temporary-index.ts';

/** The entry that `git add` would make for each of these repositories. One with no commit has none. */
export function readNestedHeads(clone: OpenClone, paths: Set<string>): Promise<[string, string][]> {
  return withIndex(clone, clone.git, new Map(), async (git) => {
    for (const path of paths) await tryGit(git, ['update-index', '--add', '-z', '--stdin'], rawIo([path]));
    return paths.size === 0 ? [] : (await listIndex(git)).map(({ path, entry }) => [path, entry]);
  });
}

/** Whether `entry` only says where a submodule already stood at the start, which `git commit -a` picks up. */
export function isNestedHead(start: Start, path: string, entry: string): boolean {
  return [start, ...(start.outer ?? [])].some(({ nestedHeads = [] }) =>
    nestedHeads.some((head) => head[0] === path && head[1] === entry),
  );
}
