import { FareroError, isWithin } from '@farero/base';
import { realPathOf } from '../paths.ts';
import type { SandboxPolicy } from '../policy/policy.ts';
import { UserEnvironment } from '../policy/user-environment.ts';
import { foreignGitFolders } from './foreign-git.ts';
import { topOf, type Workspace } from './workspace.ts';

/** An agent in farero's home could change the database, the settings or a revision. */
export function keepOutOfEngineHome(home: { folder: string }, workspace: Workspace): void {
  if (!isWithin(realPathOf(home.folder) ?? home.folder, workspace.path)) return;
  const message = `${workspace.path} is in farero's home folder, which agents and commands may not see.`;
  throw new FareroError('refused', 'workspace-in-home', message, {
    hint: 'Work in another folder, or set FARERO_HOME to one that holds no work of yours.',
  });
}

export function holdsUserHome(workspace: Workspace): boolean {
  const home = realPathOf(new UserEnvironment().home);
  return home !== undefined && isWithin(topOf(workspace), home);
}

/** An agent in such a workspace would have the person's keys and logins. */
export function keepOutOfUserHome(workspace: Workspace): void {
  if (!holdsUserHome(workspace)) return;
  const top = topOf(workspace);
  const place = top === workspace.path ? top : `${workspace.path} is in the repository ${top}, and that`;
  const message = `${place} is or holds your home folder, with your keys and logins.`;
  throw new FareroError('refused', 'workspace-holds-home', message, {
    hint: "Work in a project's own folder, or name one with -C. Inside a repository of dotfiles, run git init there first.",
  });
}

/** Agents would be shown whatever the workspace's `.git` leads to. */
export async function keepOutOfOtherRepositories(
  workspace: Workspace,
  policy: Pick<SandboxPolicy, 'user' | 'readable' | 'hidden'>,
): Promise<void> {
  const folders = await foreignGitFolders(workspace, policy);
  if (folders.length === 0) return;
  const message = `Git in ${topOf(workspace)} reads from ${folders.join(' and ')}, which may belong to something else.`;
  const entries = folders.map((folder) => JSON.stringify(folder)).join(', ');
  throw new FareroError('refused', 'foreign-git', message, {
    hint: `If you set that up and agents may read it, add ${entries} to "readable" in your settings.json. If you moved a worktree, run: git worktree repair`,
  });
}
