import { diffTrees, emptyTree, NO_FILE, type Change, type Changes, type Entries } from '../git/trees.ts';
import { withFoldersAbove } from '../raw-paths.ts';
import { commitTree, readCommits, type Commit } from './commits.ts';
import { editTree } from './edit-trees.ts';
import type { StoredForm } from './filters/stored-form.ts';
import type { OpenClone } from './open-clone.ts';

export interface ChangeEnds {
  from: string;
  to: string;
  /** The earlier save's work on top of `from`. Absent if `from` has not changed since that save. */
  since?: string;
}

export interface EndsOptions {
  /** From the start to the files as they are. */
  changes: Changes;
  /** From `base` to the start. */
  uncommitted: Changes;
  /** HEAD at the start, as the branch has it. */
  base?: Commit;
  tip: Pick<Commit, 'id' | 'tree'>;
  earlier?: ChangeEnds;
}

/** Makes two commits whose difference is the agents' whole change. They hold no untouched uncommitted file. */
export async function commitEnds(
  clone: OpenClone,
  stored: StoredForm,
  { changes, uncommitted, base, tip, earlier }: EndsOptions,
): Promise<ChangeEnds> {
  const { git } = clone;
  const ends = earlier ? await readCommits(git, [earlier.from, earlier.to]) : [];
  const [oldFrom, oldTo] = [earlier?.from, earlier?.to].map((id) => ends.find((commit) => commit.id === id));
  const done = oldFrom && oldTo ? await diffTrees(git, oldFrom.tree, oldTo.tree) : new Map<string, Change>();
  const touched = new Set([...changes.keys(), ...done.keys()]);
  const folders = new Set([...touched].flatMap(withFoldersAbove));
  // A file that was replaced by a folder, or the reverse, would otherwise show as deleted by the agents.
  const isInTheWay = (path: string): boolean =>
    folders.has(path) || withFoldersAbove(path).some((above) => touched.has(above));
  const needed = [...uncommitted].filter(
    ([path, { after }]) => touched.has(path) || (after === NO_FILE && isInTheWay(path)),
  );

  await stored.loadFilters(touched);
  const first: Entries = new Map();
  const last: Entries = new Map();
  for (const [path, { after }] of needed) {
    const entry = await stored.storeEntry(path, after);
    if (entry !== undefined) first.set(path, entry);
  }
  for (const [path, { before, after }] of changes) {
    // This sends a large file's earlier content too, which an undo needs.
    await stored.storeEntry(path, before);
    const entry = await stored.storeEntry(path, after);
    if (entry !== undefined) last.set(path, entry);
  }

  // With the base's time, the same state always gives the same commits.
  const commit = (tree: string, parent: string | undefined, message: string): Promise<string> =>
    commitTree(git, { tree, parent, message, time: base?.time ?? '0' });
  const fromTree = await editTree(git, base?.tree ?? emptyTree(clone), first);
  const toTree = await editTree(git, fromTree, last);
  const from =
    fromTree === base?.tree ? base.id : await commit(fromTree, base?.id, 'Record the files before the work');
  const to =
    from === base?.id && toTree === tip.tree ? tip.id : await commit(toTree, from, 'Record the whole work');
  if (oldTo === undefined || oldFrom?.tree === fromTree) return { from, to };

  const tree = await editTree(git, fromTree, new Map([...done].map(([path, { after }]) => [path, after])));
  return { from, to, since: tree === toTree ? to : await commit(tree, from, 'Record the earlier work') };
}
