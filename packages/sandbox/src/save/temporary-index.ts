import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { runRaw, withVariables, type Git } from '../git/git.ts';
import { emptyTree, type Entries } from '../git/trees.ts';
import type { OpenClone } from './open-clone.ts';

export async function setEntries(clone: OpenClone, entries: Entries, git = clone.git): Promise<void> {
  const removal = `0 ${emptyTree(clone)}`;
  const records = [...entries].map(([path, entry]) => `${entry || removal}\t${path}`);
  if (records.length > 0) await runRaw(git, ['update-index', '-z', '--index-info'], records);
}

/** Gives `use` a git whose index holds only `entries`. */
export async function withIndex<T>(
  clone: OpenClone,
  git: Git,
  entries: Entries,
  use: (git: Git) => Promise<T>,
): Promise<T> {
  const index = join(clone.temporary, `index-${randomUUID()}`);
  const own = withVariables(git, { GIT_INDEX_FILE: index });
  await setEntries(clone, entries, own);
  return use(own).finally(() => rm(index, { force: true }));
}
