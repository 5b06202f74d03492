// A writer, or whoever made an archive, can leave a `.git` that leads anywhere: by a `gitdir:` line, a link, `commondir`
// or alternates. So only the far end, which they could not write, shows that it belongs to the checkout.
import { basename, dirname, resolve } from 'node:path';
import { isWithin } from '@farero/base';
import { linkedWorktreesOf } from '../git/git-folders.ts';
import { futurePathOf, realPathOf } from '../paths.ts';
import type { SandboxPolicy } from '../seal/policy.ts';
import { topOf, type Workspace } from './workspace.ts';

/** The folders that a workspace's git leads to, but that are not its own and that the person has not listed. */
export async function foreignGitFolders(
  workspace: Workspace,
  { user, readable, hidden }: Pick<SandboxPolicy, 'user' | 'readable' | 'hidden'>,
): Promise<string[]> {
  const { gitDirs } = workspace;
  const top = topOf(workspace);
  const hiddenInside = hidden.map(futurePathOf).filter((folder) => isWithin(top, folder));
  const uncovers = (dir: string): boolean =>
    hiddenInside.some((one) => isWithin(one, dir) || (isWithin(dir, one) && basename(dir) !== '.git'));
  const unproven = gitDirs
    .filter((dir) => !isWithin(top, dir) || uncovers(dir))
    .filter((dir) => !readable.some((folder) => isWithin(futurePathOf(folder), dir)))
    .filter((dir) => !linkedWorktreesOf(dir).some((dotGit) => gitDirs.includes(dotGit)));
  if (unproven.length === 0) return [];

  // A submodule's git directory names its work tree in its settings.
  const settings = await user.gitSettings();
  const namesTop = (dir: string): boolean =>
    settings.some(
      ({ key, value, file = '' }) =>
        key === 'core.worktree' && dirname(file) === dir && realPathOf(resolve(dir, value)) === top,
    );
  return unproven.filter((dir) => !namesTop(dir));
}
