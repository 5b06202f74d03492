// A clone starts with changes that are not its agents': the person's uncommitted files, and what `--setup` did.
import { diffTrees, emptyTree, idOf, listTree, NO_FILE, sizesOf, type Change } from '../../git/trees.ts';
import type { StoredForm } from '../filters/stored-form.ts';
import type { OpenClone } from '../open-clone.ts';
import { readStart, type Start } from '../start.ts';
import { mergeEntries } from './merge-files.ts';
import { findRenames } from './renames.ts';

/** How a file differed from HEAD at a clone's start. */
export interface Uncommitted extends Change {
  /** What the index held, which a plain `git commit` takes. */
  staged?: string;
}

export interface StartChanges {
  /** HEAD at the start. */
  base?: string;
  files: Map<string, Uncommitted>;
  /** The ids of the untracked files and of those that `.worktreeinclude` brought, but for empty ones. */
  untracked: Set<string>;
  /** The ids of the files of `base`. They are listed only if an agent has copied an untracked file. */
  committed: () => Promise<Set<string>>;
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
    const untracked = new Set([...(await findUntracked(clone, files)), ...(one.plainIds ?? [])]);
    let ids: Promise<Set<string>> | undefined;
    const committed = (): Promise<Set<string>> =>
      (ids ??= listTree(git, before).then((entries) => new Set([...entries.values()].map(idOf))));
    if (files.size + untracked.size > 0) all.push({ base: base?.id, files, untracked, committed });
  }
  if (all.every(({ files }) => files.size === 0)) return all;

  for (const [from, to] of await findRenames(git, own.commit, tree)) {
    for (const { files } of all) {
      const change = files.get(from);
      if (change && !files.has(to)) files.set(to, change);
    }
  }
  return all;
}

async function findUntracked({ git }: OpenClone, files: StartChanges['files']): Promise<string[]> {
  const added = [...files.values()].filter(({ before }) => before === NO_FILE);
  const entries = added.flatMap(({ after, staged = NO_FILE }) => [after, staged]).filter(Boolean);
  return [...(await sizesOf(git, entries.map(idOf)))].filter(([, size]) => size > 0).map(([id]) => id);
}

/** Whether a file with these ids, stored and plain, is a copy of an untracked one that the person has not also committed. */
export async function isCopyOfUntracked(
  { untracked, committed }: StartChanges,
  ids: string[],
): Promise<boolean> {
  if (!ids.some((id) => untracked.has(id))) return false;
  const known = await committed();
  return !ids.some((id) => known.has(id));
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
