// A commit that a run is about may be on no branch. A ref keeps it from `git gc` for as long as the run is stored.
import { gitLines, runGit } from '../git/git.ts';

const folderOf = (run: string): string => `refs/farero/runs/${run}/`;

/** Passes over a commit that the repository no longer has. */
export async function keepCommits(root: string, run: string, commits: string[]): Promise<void> {
  const git = { cwd: root, env: process.env };
  const present = await gitLines(git, ['rev-list', '--no-walk', '--ignore-missing', ...commits, '--']);
  const lines = present.map((commit) => `update ${folderOf(run)}${commit} ${commit}`);
  await runGit(git, ['update-ref', '--no-deref', '--stdin'], { lines });
}

export async function releaseCommits(root: string, runs: string[]): Promise<void> {
  if (runs.length === 0) return;
  const git = { cwd: root, env: process.env };
  const lines = await gitLines(git, ['for-each-ref', '--format=delete %(refname)', ...runs.map(folderOf)]);
  if (lines.length > 0) await runGit(git, ['update-ref', '--no-deref', '--stdin'], { lines });
}
