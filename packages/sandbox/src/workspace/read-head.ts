import { join } from 'node:path';
import { gitFoldersOf, workTreeAround } from '../git/git-folders.ts';
import { askGit, gitErrorOf, resolveRef, tryGit } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import type { Workspace } from './workspace.ts';

/** Where a checkout stands now, compared with the workspace's commit. */
export interface Head {
  /** Absent when HEAD is detached, as it is during a rebase. */
  branch?: string;
  /** Absent on a branch with no commit yet. */
  commit?: string;
  /** Whether HEAD is that commit or a descendant. True if there was no commit. */
  containsCommit: boolean;
  isRebasing: boolean;
}

/** Gives a `problem` if `root` is no longer the repository that had `commit`. */
export async function readHead(
  { path, commit }: Workspace,
  root: string,
): Promise<Head | { problem: string }> {
  const top = workTreeAround(path);
  if (top !== root)
    return { problem: `it is now in ${top === undefined ? 'no repository' : `the repository ${top}`}` };

  const git = { cwd: root, env: process.env };
  const [current, now, ancestry] = await Promise.all([
    tryGit(git, ['branch', '--show-current']),
    resolveRef(git, 'HEAD'),
    commit === undefined ? undefined : tryGit(git, ['merge-base', '--is-ancestor', commit, 'HEAD']),
  ]);
  if (current.code !== 0) return { problem: `git cannot open it (${gitErrorOf(current)})` };
  const containsCommit = ancestry === undefined || ancestry.code === 0;
  if (
    commit !== undefined &&
    !containsCommit &&
    (await askGit(git, ['cat-file', '-t', commit])) === undefined
  )
    return { problem: `the repository there now lacks the run's commit ${commit.slice(0, 12)}` };

  const gitDir = gitFoldersOf(root)?.own ?? join(root, '.git');
  return {
    branch: current.stdout.replace(/\n$/, '') || undefined,
    commit: now,
    containsCommit,
    isRebasing: ['rebase-merge', 'rebase-apply/rebasing'].some((name) => statsOf(join(gitDir, name))),
  };
}
