import { FareroError, nameSome, shellWord } from '@farero/base';
import { gitLines, resolveRef, runRaw, tryGit, type Git } from '../../git/git.ts';
import { readAllSettings } from '../../git/settings.ts';
import { statsInTree, toText } from '../../raw-paths.ts';
import { diffTrees } from '../../git/trees.ts';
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
  const local = branchIn('refs/heads/');
  const [remote] = remotesOf(await readAllSettings(git)).flatMap(({ name }) => {
    const theirs = branchIn(`refs/remotes/${name}/`);
    return theirs === undefined ? [] : { name, branch: theirs };
  });

  const command = (...words: string[]): string => ['git', '-C', git.cwd, ...words].map(shellWord).join(' ');
  // Git makes a local branch of a remote one, unless one of that name stands elsewhere.
  const isFree = remote && !(await resolveRef(git, `refs/heads/${remote.branch}`));
  const target = isFree ? ['--track', `${remote.name}/${remote.branch}`] : ['--detach', commit];
  const go = command('switch', ...(local === undefined ? target : [local]));
  const push = remote && command('push', remote.name, `${branch}:${remote.branch}`);
  const message = `The work of run ${run} is on top of ${commit.slice(0, 12)}, which the checkout does not contain.`;
  throw new FareroError('refused', 'other-branch', message, {
    hint: `${push ? `Push it to its branch (${push}), or go` : 'Go'} there first: ${go} && farero runs apply ${run}`,
  });
}

/** The copy of a named commit has every file. One that a sparse checkout leaves out would look deleted by the person. */
export async function requireFilesCheckedOut(
  git: Git,
  { from, to }: { from: string; to: string },
): Promise<void> {
  const absent = (await runRaw(git, ['ls-files', '-z', '-t'])).flatMap((entry) =>
    entry.startsWith('S ') ? entry.slice(2) : [],
  );
  if (absent.length === 0) return;
  const changed = await diffTrees(git, from, to);
  const names = absent.filter((path) => changed.has(path) && !statsInTree(git, path)).map(toText);
  if (names.length === 0) return;
  throw new FareroError(
    'refused',
    'sparse-checkout',
    `The work changes files that your sparse checkout leaves out: ${nameSome(names)}.`,
    {
      hint: 'Add their folders with git sparse-checkout add FOLDER, and try again.',
    },
  );
}
