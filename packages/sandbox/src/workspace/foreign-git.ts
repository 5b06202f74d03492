// A writer, or whoever made an archive, can leave a `.git` that leads anywhere: by a `gitdir:` line, a link,
// `commondir` or alternates. So a folder outside the checkout counts as its own only if that folder names the checkout.
import { basename, join } from 'node:path';
import { isWithin } from '@farero/base';
import { isGitDir, linkedWorktreesOf, SETTINGS_FILES } from '../git/git-folders.ts';
import { futurePathOf, isInAny, isLinkedIn, joinUnresolved, realPathOf } from '../paths.ts';
import type { SandboxPolicy } from '../policy/policy.ts';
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
  const dotGits = [join(top, '.git'), ...gitDirs.filter((path) => isWithin(top, path))];
  const settings = await user.gitSettings();
  // A linked worktree is on its repository's list, and a submodule is named in its git directory's settings.
  const refersToCheckout = (dir: string): boolean =>
    linkedWorktreesOf(dir).some((dotGit) => dotGits.includes(dotGit)) ||
    settings.some(
      ({ key, value, file }) =>
        key === 'core.worktree' &&
        SETTINGS_FILES.some((name) => file === join(dir, name)) &&
        realPathOf(joinUnresolved(dir, value)) === top,
    );
  const isOwn = (dir: string): boolean =>
    isWithin(top, dir) ? !uncovers(dir) : isGitDir(dir) && refersToCheckout(dir);
  const listed = readable.filter((folder) => !isLinkedIn([top], folder)).map(futurePathOf);
  return gitDirs.filter((dir) => !isOwn(dir) && !isInAny(listed, dir));
}
