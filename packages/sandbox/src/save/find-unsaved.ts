import { tryGit, type Git } from '../git/git.ts';
import { diffTrees, type Change } from '../git/trees.ts';
import { toText } from '../raw-paths.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { withClone, type WorkOptions } from './open-clone.ts';
import { findLeftBehind, findUnstored, readWork, type ReadOptions, type Unsaved } from './read-work.ts';
import { findBranch } from './work-branch.ts';

/**
 * What removing a clone would lose at this moment. It changes nothing. What was saved counts as saved even if the
 * person has deleted the branch since: that was their decision about it.
 */
export function findUnsaved(
  clone: PrivateClone,
  options: WorkOptions & ReadOptions & { branch: string },
): Promise<Unsaved[]> {
  return withClone(clone, options, async (open) => {
    const { git, repository } = open;
    const work = await readWork(open, options);
    const { saved } = await findBranch(repository, options.branch, options.start.commit);
    const kept = saved ? await diffTrees(git, saved.from, saved.to) : new Map<string, Change>();
    let files = [...new Set([...work.changes.keys(), ...kept.keys()])].filter(
      (path) => work.changes.get(path)?.after !== kept.get(path)?.after,
    );

    const { head } = work.workTree;
    const isFetched = head !== undefined && (await isOnRef(repository, head));
    if (isFetched && head !== work.base?.id) {
      const uncommitted = await diffTrees(git, head, work.tree);
      files = files.filter((path) => uncommitted.has(path));
    }
    const hasCommits =
      !isFetched && head !== work.base?.id && !(await isOnRef(repository, work.branch.head?.id ?? ''));
    const reason = `It has ${hasCommits ? 'commits' : 'changes'} that were not saved.`;
    return [
      ...(hasCommits || files.length > 0 ? [{ reason, files: files.map(toText) }] : []),
      ...findUnstored(work),
      ...(await findLeftBehind(open, options.start, work)),
    ];
  });
}

async function isOnRef(git: Git, commit: string): Promise<boolean> {
  const { code, stdout } = await tryGit(git, ['rev-list', '-1', commit, '--not', '--all', '--']);
  return code === 0 && stdout === '';
}
