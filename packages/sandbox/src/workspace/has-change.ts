import { readOnlyGit } from '../git/confine-git.ts';
import { tryGit, withoutFilters } from '../git/git.ts';
import { listFiles } from '../git/list-files.ts';
import type { Workspace } from './workspace.ts';

/** Whether anything differs from the commit `since`: committed, staged, unstaged or untracked. It writes nothing. */
export async function hasChange(
  workspace: Workspace,
  since: string | undefined,
  sandboxed: boolean,
): Promise<boolean> {
  const { head, commit = '' } = workspace;
  if (since === undefined) return true;
  const git = await readOnlyGit(workspace, process.env, sandboxed);
  if (head !== undefined)
    return (await tryGit(git, ['diff-tree', '-r', '--quiet', since, commit, '--'])).code !== 0;
  if ((await tryGit(git, ['diff-index', '--cached', '--quiet', since, '--'])).code !== 0) return true;
  const { untracked, modified } = await listFiles(await withoutFilters(git), 'untracked', 'modified');
  return untracked.length + modified.size > 0;
}
