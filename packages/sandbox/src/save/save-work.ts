import { diffTrees, emptyTree, type Changes } from '../git/trees.ts';
import { toText } from '../raw-paths.ts';
import { waitForAll } from '../wait-for-all.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { commitEnds, type ChangeEnds } from './change-ends.ts';
import { findCommitHooks } from './commit-hooks.ts';
import { commitTree, type Commit } from './commits.ts';
import { withClone, type OpenClone, type WorkOptions } from './open-clone.ts';
import {
  findLeftBehind,
  findUnstored,
  readWork,
  type CloneWork,
  type ReadOptions,
  type Unsaved,
} from './read-work.ts';
import { sendObjects } from './send-objects.ts';
import { findBranch, moveBranch, type WorkBranch } from './work-branch.ts';

export interface SaveOptions extends WorkOptions, ReadOptions {
  branch: string;
  /** For the commit that holds what the agent left uncommitted. */
  message: string;
  /** An earlier save of this clone, which may have been applied. `since` is then worked out from it. */
  earlier?: ChangeEnds;
}

/** The agents' whole change lies between `from` and `to`. */
export interface SavedWork extends ChangeEnds {
  /** The name asked for, or that with `-v2`, `-v3` and so on if the person has changed that branch or is using it. */
  branch: string;
  /** The commit that the branch points at. Absent if that is `to`. */
  tip?: string;
  /** The paths that differ between `from` and `to`, relative to the root. */
  files: string[];
  /** Those of `files` whose change the branch lacks, since they were not as HEAD had them at the start. */
  uncarried?: string[];
  /** The repository's commit hooks, none of which has run. */
  skippedHooks?: string[];
}

export interface SaveResult {
  /** Absent if the agent has changed nothing and committed nothing. */
  saved?: SavedWork;
  /** What removing the clone would lose. */
  unsaved: Unsaved[];
}

/** Brings a clone's work into the repository as a branch. It writes nothing in the clone, and may be repeated. */
export function saveWork(clone: PrivateClone, options: SaveOptions): Promise<SaveResult> {
  return withClone(clone, options, async (open) => {
    const [work, branch] = await Promise.all([
      readWork(open, options),
      findBranch(open.repository, options.branch, options.start.commit),
    ]);
    const isUntouched =
      work.changes.size === 0 && [work.base?.id, work.start.id].includes(work.workTree.head);
    const [saved, leftBehind] = await waitForAll([
      isUntouched && !(branch.saved && branch.tip) ? undefined : save(open, work, branch, options),
      findLeftBehind(open, options.start, work),
    ]);
    return { ...(saved && { saved }), unsaved: [...findUnstored(work), ...leftBehind] };
  });
}

async function save(
  clone: OpenClone,
  work: CloneWork,
  branch: WorkBranch,
  { message, earlier }: SaveOptions,
): Promise<SavedWork> {
  const { git, repository, commit } = clone;
  const { base, head, tree } = work.branch;
  const [last, parents] = [branch.saved?.tip, head?.id ?? ''];
  let tip: Pick<Commit, 'id' | 'tree'>;
  if (head?.tree === tree) tip = head;
  else if (last?.tree === tree && last.parents === parents) tip = last;
  else tip = { id: await commitTree(git, { tree, parent: parents, message }), tree };

  const uncommitted = await diffTrees(git, base?.tree ?? emptyTree(clone), work.start.tree);
  const ends = await commitEnds(clone, work.stored, {
    changes: work.changes,
    uncommitted,
    base,
    tip,
    earlier,
  });
  // Before the refs, so that no pointer on a branch is without its content.
  await work.stored.sendLargeFiles();
  const commits = [tip.id, ends.from, ends.to, ...(ends.since ? [ends.since] : [])];
  if (commits.some((id) => !branch.known.includes(id) && id !== commit))
    await sendObjects(clone, repository, { commits, known: [...branch.known, ...(commit ? [commit] : [])] });
  const name = await moveBranch(repository, branch, { ...ends, tip: tip.id });

  const changed = await diffTrees(repository, ends.from, ends.to);
  const uncarried = findUncarried(work, uncommitted, await diffTrees(git, work.tree, tree));
  const skippedHooks = tip.id === base?.id ? [] : findCommitHooks(clone);
  return {
    branch: name,
    ...ends,
    ...(tip.id !== ends.to && { tip: tip.id }),
    files: [...changed.keys()].map(toText),
    ...(uncarried.length > 0 && { uncarried }),
    ...(skippedHooks.length > 0 && { skippedHooks }),
  };
}

/** The changed files whose change the branch lacks. `edits` lead from the clone's files to the branch's. */
function findUncarried(
  { changes, mixed, stored }: CloneWork,
  uncommitted: Changes,
  edits: Changes,
): string[] {
  const lost = [...changes].filter(([path, { before, after }]) => {
    if (stored.failures.has(path)) return false;
    const [onBase, onBranch] = [uncommitted.get(path)?.before ?? before, edits.get(path)?.after ?? after];
    return onBranch === onBase || (onBranch !== after && mixed.get(path)?.has(after));
  });
  return lost.map(([path]) => toText(path));
}
