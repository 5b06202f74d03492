import { runRaw, type Git } from '../../git/git.ts';
import { emptyTree, idOf, isRegular, NO_FILE, type Changes, type Entries } from '../../git/trees.ts';
import { editTrees, type TreeEdit } from '../edit-trees.ts';
import { encrypts, FilterFailure } from '../filters/filters.ts';
import { asFailure, type StoredForm } from '../filters/stored-form.ts';
import type { OpenClone } from '../open-clone.ts';

export async function findRenames(
  git: Git,
  before: string,
  after: string,
): Promise<[from: string, to: string][]> {
  const flags = ['-r', '-z', '--name-status', '-M', '--no-rename-empty', '--diff-filter=R'];
  const records = await runRaw(git, ['diff-tree', ...flags, before, after, '--']);
  return records.flatMap((from, at): [string, string][] =>
    at % 3 === 1 ? [[from, records[at + 1] ?? '']] : [],
  );
}

/** The positions of those `sources` that git would take to have been renamed to one of `targets`. Both are entries. */
export async function findRenamed(clone: OpenClone, sources: string[], targets: string[]): Promise<number[]> {
  if (sources.length === 0 || targets.length === 0) return [];
  const editOf = (entries: string[], prefix: string): TreeEdit => ({
    tree: emptyTree(clone),
    entries: new Map(entries.map((entry, at) => [`${prefix}${at}`, entry])),
  });
  const [before = '', after = ''] = await editTrees(clone.git, [editOf(sources, ''), editOf(targets, 'to-')]);
  const renames = await findRenames(clone.git, before, after);
  return renames.map(([from]) => Number(from));
}

/** The deleted files among `changes` whose content has gone to one of `targets`. */
export async function findMovedTo(
  clone: OpenClone,
  stored: StoredForm,
  changes: Changes,
  targets: Entries,
): Promise<string[]> {
  if (targets.size === 0) return [];
  const deleted = [...changes].filter(([, { after }]) => after === NO_FILE);
  await stored.loadFilters(deleted.map(([path]) => path));
  const [paths, entries]: [string[], string[]] = [[], []];
  for (const [path, { before }] of deleted) {
    for (const entry of [before, ...(await decrypted(stored, path, before))]) {
      paths.push(path);
      entries.push(entry);
    }
  }
  return (await findRenamed(clone, entries, [...targets.values()])).flatMap((at) => paths[at] ?? []);
}

/** The entry of an encrypted file's plain text, if the filter can give that. The blob never leaves the scratch folder. */
async function decrypted(stored: StoredForm, path: string, entry: string): Promise<string[]> {
  const name = stored.filterOf(path);
  if (!encrypts(name) || !isRegular(entry)) return [];
  const files = await stored.filters.export([idOf(entry)], name).catch(asFailure);
  return files instanceof FilterFailure
    ? []
    : (await stored.filters.store(files)).map((id) => `100644 ${id}`);
}
