// A clone starts with changes that are not its agents': the person's uncommitted files, and what `--setup` did.
import { mergeEntries } from './merge-files.ts';
import type { OpenClone } from './open-clone.ts';
import { findRenames } from './renames.ts';
import { readStart, type Start } from './start.ts';
import type { StoredForm } from './stored-form.ts';
import { diffTrees, emptyTree, idOf, listTree, NO_FILE, sizesOf, type Change } from './trees.ts';

/** How a file differed from HEAD at a clone's start. */
export interface Uncommitted extends Change {
  /** What the index held, which a plain `git commit` takes. */
  staged?: string;
}

export interface StartChanges {
  /** HEAD at the start. */
  base?: string;
  files: Map<string, Uncommitted>;
  /** The ids of the untracked files, but for empty ones and copies of a committed file. */
  untracked: Set<string>;
}

/** What was uncommitted at the clone's start and each outer one. A file renamed in `tree` has both its names. */
export async function readStartChanges(clone: OpenClone, own: Start, tree: string): Promise<StartChanges[]> {
  const { git } = clone;
  const all: StartChanges[] = [];
  for (const one of [own, ...(own.outer ?? [])]) {
    const { start, base } = await readStart(git, one);
    const before = base?.tree ?? emptyTree(clone);
    const files: StartChanges['files'] = await diffTrees(git, before, start.tree);
    for (const [path, change] of await diffTrees(git, before, one.staged ?? before))
      files.set(path, { ...(files.get(path) ?? change), staged: change.after });
    if (files.size > 0)
      all.push({ base: base?.id, files, untracked: await findUntracked(clone, before, files) });
  }
  if (all.length === 0) return all;

  for (const [from, to] of await findRenames(git, own.commit, tree)) {
    for (const { files } of all) {
      const change = files.get(from);
      if (change && !files.has(to)) files.set(to, change);
    }
  }
  return all;
}

async function findUntracked(
  { git }: OpenClone,
  base: string,
  files: StartChanges['files'],
): Promise<Set<string>> {
  const added = [...files.values()].filter(({ before }) => before === NO_FILE);
  const entries = added.flatMap(({ after, staged = NO_FILE }) => [after, staged]).filter(Boolean);
  if (entries.length === 0) return new Set();
  const [sizes, committed] = await Promise.all([sizesOf(git, entries.map(idOf)), listTree(git, base)]);
  for (const entry of committed.values()) sizes.delete(idOf(entry));
  return new Set([...sizes].filter(([, size]) => size > 0).map(([id]) => id));
}

/** The file `entry` without the uncommitted change. Undefined if the two cannot be told apart. */
export async function withoutUncommitted(
  clone: OpenClone,
  stored: StoredForm,
  { path, entry }: { path: string; entry: string },
  { before, after, staged }: Uncommitted,
): Promise<string | undefined> {
  if (entry === after || entry === staged) return before;
  if (entry === before || entry === NO_FILE || after === NO_FILE) return entry;
  return mergeEntries(clone, stored, path, { base: after, ours: before, theirs: entry });
}
