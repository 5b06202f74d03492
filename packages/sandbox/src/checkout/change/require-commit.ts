import { FareroError, shellWord } from '@farero/base';
import { gitLines, tryGit, type Git } from '../../git/git.ts';
import { readAllSettings } from '../../git/settings.ts';
import { remotesOf } from '../../workspace/remotes.ts';

/** Work on top of `commit`, merged into a checkout that lacks that commit, would be half a change. */
export async function requireCommitInCheckout(
  git: Git,
  { run, commit, branch }: { run: string; commit: string; branch: string },
): Promise<void> {
  // Any other failure means that the repository lacks the work too, which applying reports.
  if ((await tryGit(git, ['merge-base', '--is-ancestor', commit, 'HEAD'])).code !== 1) return;
  const refs = await gitLines(git, ['for-each-ref', `--points-at=${commit}`, '--format=%(refname)']);
  const branchIn = (folder: string): string | undefined =>
    refs.find((ref) => ref.startsWith(folder) && ref !== `${folder}HEAD`)?.slice(folder.length);
  const remotes = remotesOf(await readAllSettings(git)).map(({ name }) => ({
    name,
    branch: branchIn(`refs/remotes/${name}/`),
  }));
  const [local, remote] = [branchIn('refs/heads/'), remotes.find((one) => one.branch) ?? remotes[0]];

  const command = (...words: string[]): string => ['git', '-C', git.cwd, ...words].map(shellWord).join(' ');
  const go = local === undefined ? command('switch', '--detach', commit) : command('switch', local);
  const push = remote && command('push', remote.name, remote.branch ? `${branch}:${remote.branch}` : branch);
  const message = `The work of run ${run} is on top of ${commit.slice(0, 12)}, which the checkout does not contain.`;
  throw new FareroError('refused', 'other-branch', message, {
    hint: `Go there first: ${go} && farero runs apply ${run}${push ? `\nOr push its branch: ${push}` : ''}`,
  });
}
