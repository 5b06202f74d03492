// A clone starts with changes that are not its agents': the person's uncommitted files, and what `--setup` did.
import { tryGit } from '../git/git.ts';
import { FilterFailure, LFS } from './filters.ts';
import type { OpenClone } from './open-clone.ts';
import { toText } from '../raw-files.ts';
import { runRaw } from './raw-paths.ts';
import { readStart, type Start } from './start.ts';
import { asFailure, type StoredForm } from './stored-form.ts';
import { diffTrees, emptyTree, idOf, isRegular, modeOf, NO_FILE, type Change } from './trees.ts';

/** How a file differed from HEAD at a clone's start. */
export interface Uncommitted extends Change {
  /** What the index held, which a plain `git commit` takes. */
  staged?: string;
}

export interface StartChanges {
  /** HEAD at that start. */
  base?: string;
  files: Map<string, Uncommitted>;
}

/** For the clone's own start, and then for each outer one. A file that is renamed in `tree` is listed twice. */
export async function readStartChanges(clone: OpenClone, own: Start, tree: string): Promise<StartChanges[]> {
  const { git } = clone;
  const all: StartChanges[] = [];
  for (const one of [own, ...(own.outer ?? [])]) {
    const { start, base } = await readStart(git, one);
    const before = base?.tree ?? emptyTree(clone);
    const files: StartChanges['files'] = await diffTrees(git, before, start.tree);
    for (const [path, change] of await diffTrees(git, before, one.staged ?? before))
      files.set(path, { ...(files.get(path) ?? change), staged: change.after });
    if (files.size > 0) all.push({ base: base?.id, files });
  }
  if (all.length === 0) return all;

  const flags = ['-r', '-z', '--name-status', '-M', '--no-rename-empty', '--diff-filter=R'];
  const renames = await runRaw(git, ['diff-tree', ...flags, own.commit, tree, '--']);
  for (let at = 0; at < renames.length; at += 3) {
    const [, from = '', to = ''] = renames.slice(at, at + 3);
    for (const { files } of all) {
      const change = files.get(from);
      if (change && !files.has(to)) files.set(to, change);
    }
  }
  return all;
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
  if (![before, after, entry].every(isRegular)) return undefined;

  const mode = modeOf(entry) === modeOf(after) ? modeOf(before) : modeOf(entry);
  const [committed, started, now] = [idOf(before), idOf(after), idOf(entry)];
  if (now === started || committed === started) return `${mode} ${now === started ? committed : now}`;
  const filter = stored.filterOf(path);
  if (filter === LFS) return undefined;
  const merge = async (): Promise<string | undefined> => {
    const files = await stored.filters.export([committed, started, now], filter);
    const { code } = await tryGit(clone.git, ['merge-file', '--quiet', ...files.map(toText)]);
    return code === 0 ? (await stored.filters.store(files.slice(0, 1), filter))[0] : undefined;
  };
  const id = await merge().catch(asFailure);
  return id === undefined || id instanceof FilterFailure ? undefined : `${mode} ${id}`;
}
