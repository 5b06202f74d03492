import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { FareroError, isWithin } from '@farero/base';
import type { GitSetting } from '../git/settings.ts';
import { futurePathOf, isInAny, linksTo, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { codePathsOf, linkedHooksIn } from '../workspace/code-paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { scriptsRunByGit } from './named-scripts.ts';
import type { UserEnvironment } from './user-environment.ts';

/**
 * The paths that a writer in the person's own checkout must not change, since their git would run what it put there.
 * Only what exists can be mounted, so a missing one is created, empty.
 */
export async function protectGit(
  workspace: Workspace,
  settings: GitSetting[],
  env: Environment,
): Promise<string[]> {
  const { folders, files } = findCodePaths(workspace, settings, env);
  for (const folder of folders.filter((one) => !statsOf(one))) await mkdir(folder, { recursive: true });
  for (const file of files.filter((one) => !statsOf(one))) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, '', { flag: 'wx' });
  }
  return [...folders, ...files];
}

/** Throws what `protectGit` would, so that a run is refused before any role has spent anything. It writes nothing. */
export async function requireProtectableGit(workspace: Workspace, user: UserEnvironment): Promise<void> {
  findCodePaths(workspace, await user.gitSettings(), user.env);
}

/** Those that a writer could reach, outside git's own directories. Throws if one cannot be protected. */
function findCodePaths(
  { path, root, gitDirs }: Workspace,
  settings: GitSetting[],
  env: Environment,
): { folders: string[]; files: string[] } {
  if (root === undefined) return { folders: [], files: [] };
  const named = codePathsOf(root, settings, env);
  // The hooks of husky only start the scripts of the same names in the folder above.
  for (const folder of named.folders.map(futurePathOf)) {
    if (basename(folder) !== '_' || dirname(folder) === root) continue;
    named.folders.push(dirname(folder));
    named.files.push(...linkedHooksIn(dirname(folder)));
  }
  named.files.push(...scriptsRunByGit(root, named.folders, settings, env));
  const inReach = (paths: string[]): string[] => paths.map(futurePathOf).filter((one) => isWithin(path, one));
  const [folders, files] = [inReach([...named.folders, ...gitDirs]), inReach(named.files)];
  const isFree = (one: string): boolean => isWithin(path, one) && !isInAny(folders, one);

  // A link cannot be mounted over, and the workspace itself has to stay writable.
  const links = [join(root, '.git'), ...named.folders, ...named.files].flatMap(linksTo);
  const exposed = folders.includes(path) ? path : links.map((link) => link.path).find(isFree);
  if (exposed !== undefined) {
    const message = `Git runs code from ${exposed}, which cannot be kept from a role that writes there.`;
    const remedy =
      exposed === path
        ? 'keep the hooks in a folder of their own'
        : 'have git and its hooks name the target of that symbolic link';
    throw new FareroError('refused', 'hooks-exposed', message, {
      hint: `Start the run with --worktree, or ${remedy}.`,
    });
  }

  return { folders: folders.filter((one) => !one.split('/').includes('.git')), files: files.filter(isFree) };
}
