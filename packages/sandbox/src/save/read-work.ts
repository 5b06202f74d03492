import { groupBy } from '@farero/base';
import { gitLines } from '../git/git.ts';
import { diffTrees, NO_FILE, type Changes, type Entries } from '../git/trees.ts';
import { statsInTree, toText } from '../raw-paths.ts';
import { waitForAll } from '../wait-for-all.ts';
import { findAbandonedCommits } from './abandoned-commits.ts';
import { commitTree, readCommits, type Commit } from './commits.ts';
import { findIgnoredWork } from './ignored-work.ts';
import { leavesWorkBehind } from './left-behind.ts';
import { isNestedHead } from './nested-heads.ts';
import type { OpenClone } from './open-clone.ts';
import { readFiles, type CloneFiles } from './read-files.ts';
import { findMovedTo } from './rewrite/renames.ts';
import { rewriteHistory, type Rewritten } from './rewrite/rewrite-history.ts';
import { readStart, type Start, type StartCommits } from './start.ts';

export interface ReadOptions {
  start: Start;
  /** The repository is a worker's, which has no key and pushes no content of Git LFS. So no filter runs. */
  onWorker?: boolean;
  /** Keeps a file in which the agents' change cannot be separated. Set when only the branch outlasts the clone. */
  keepsMixed?: boolean;
}

/** Something in a clone that no branch has. */
export interface Unsaved {
  /** A sentence. */
  reason: string;
  /** From the top of the work tree. */
  files: string[];
}

export interface CloneWork extends CloneFiles, StartCommits, Pick<Rewritten, 'mixed'> {
  /** From the start to the files as they are, without the deletion of a file whose new path cannot be stored. */
  changes: Changes;
  /** HEAD at the start and now, as they are for the branch, and the branch's tree. */
  branch: { base?: Commit; head?: Commit; tree: string };
}

export async function readWork(clone: OpenClone, options: ReadOptions): Promise<CloneWork> {
  const { git, repository, commit } = clone;
  const [{ start, base }, files] = await waitForAll([
    readStart(git, options.start),
    readFiles(clone, options),
  ]);
  const { tree, workTree, stored } = files;
  const [draft, changes, refs] = await Promise.all([
    commitTree(git, { tree, parent: workTree.head, message: 'Draft' }),
    diffTrees(git, start.tree, tree),
    gitLines(repository, ['rev-parse', '--exclude=farero/*', '--branches', '--remotes', '--tags']),
  ]);
  // HEAD at the start is the person's commit, except in a clone of a clone.
  const isPersons = options.start.outer?.length === 0;
  const known = [...refs, commit, isPersons ? base?.id : undefined].flatMap((id) => id || []);
  const tips = [draft, ...(base ? [base.id] : [])];
  const rewrite = (undeleted?: string[]): Promise<Rewritten> =>
    rewriteHistory(clone, files, { ...options, tips, known, undeleted });
  const first = await rewrite();

  // A move whose new path stays off the branch must not count as a deletion.
  const refused = new Map([...stored.refused].filter(([path]) => statsInTree(git, path)));
  const unstored = await findMovedTo(clone, stored, changes, refused);
  const unseparated = options.keepsMixed
    ? []
    : await findMovedTo(clone, stored, changes, newMixedFiles(changes, first));
  const undeleted = [...unstored, ...unseparated];
  const { ids, mixed } = undeleted.length > 0 ? await rewrite(undeleted) : first;
  for (const path of unstored) {
    stored.failures.set(path, 'A file was moved to a path that cannot be saved, so it is not deleted.');
    changes.delete(path);
  }
  for (const [path, { after }] of changes) if (isNestedHead(options.start, path, after)) changes.delete(path);

  const wanted = [base?.id, workTree.head, draft].map((id) => id && (ids.get(id) ?? id));
  const found = await readCommits(
    git,
    wanted.filter((id) => id !== undefined),
  );
  const [newBase, head, last] = wanted.map((id) => found.find((one) => one.id === id));
  if (last === undefined) throw new Error(`git lost the commit ${draft} in ${git.cwd}`);
  return { ...files, start, base, changes, mixed, branch: { base: newBase, head, tree: last.tree } };
}

function newMixedFiles(changes: Changes, { mixed }: Rewritten): Entries {
  const added = [...changes].filter(
    ([path, { before, after }]) => before === NO_FILE && mixed.get(path)?.has(after),
  );
  return new Map(added.map(([path, { after }]) => [path, after]));
}

/** The files that could not be stored. A save may add to them. */
export function findUnstored({ stored }: CloneWork): Unsaved[] {
  const failures = groupBy(stored.failures, ([, reason]) => reason);
  return [...failures].map(([reason, paths]) => ({ reason, files: paths.map(([path]) => toText(path)) }));
}

/** The work in a clone that has no place on a branch. */
export async function findLeftBehind(clone: OpenClone, start: Start, work: CloneWork): Promise<Unsaved[]> {
  const [isBehind, abandoned, ignored] = await Promise.all([
    leavesWorkBehind(clone, work.workTree, work.notes),
    findAbandonedCommits(clone),
    findIgnoredWork(clone, start, work.withheld),
  ]);
  return [
    ...(ignored.length > 0 ? [{ reason: 'Ignored files were written.', files: ignored.map(toText) }] : []),
    ...(isBehind
      ? [{ reason: 'A stash, another branch or a nested repository has changes.', files: [] }]
      : []),
    ...abandoned.map((id) => ({ reason: `The commit ${id.slice(0, 12)} is on no branch.`, files: [] })),
  ];
}
