import { mkdir, readdir, realpath, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { FareroError, messageOf } from '@farero/base';
import { readOnlyGit } from '../git/confine-git.ts';
import type { Environment } from '../process/environment.ts';
import { findBase } from '../workspace/base.ts';
import { exclusionTest, walkFiles } from '../walk-files.ts';
import { topOf, type PrivateClone } from '../workspace/workspace.ts';
import { cloneRepository, type CloneHooks } from './clone-repository.ts';
import { copyPaths, rawPathsFrom } from './copy-files.ts';
import { copyIncluded } from './included-files.ts';
import { withholdGitData } from './withhold-git-data.ts';

export interface CloneOptions {
  /** Whether git reads the workspace from inside the sandbox. Default: false. */
  sandboxed?: boolean;
  /** Folders to leave out, such as a home folder inside the workspace. `dest` always is. */
  exclude?: string[];
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
  /** In place of `exclude` and `.worktreeinclude`. */
  hooks?: CloneHooks;
}

/**
 * Copies a workspace to `dest`, a new or empty folder: the same HEAD and refs, no remote, and uncommitted changes
 * still uncommitted. Ignored files stay behind, but for those that `.worktreeinclude` lists.
 * A workspace with a `head` gives that commit's files alone, and in a sandbox only its history. A folder that is not
 * in a repository is copied whole.
 */
export async function createPrivateClone(
  workspace: PrivateClone,
  dest: string,
  options: CloneOptions = {},
): Promise<PrivateClone> {
  await mkdir(dest, { recursive: true });
  if ((await readdir(dest)).length > 0) {
    const message = `Cannot make a private clone in ${dest}: it is not empty.`;
    throw new FareroError('failed', 'clone-exists', message, {
      hint: 'It may hold unsaved work. Look through it, then move or remove it.',
    });
  }
  try {
    return await fill(await realpath(dest), workspace, options);
  } catch (error) {
    await rm(dest, { recursive: true, force: true });
    const message = `Cannot make a private clone of ${workspace.path}: ${messageOf(error)}`;
    throw new FareroError('failed', 'clone-failed', message, {
      hint: 'Check that its files are readable and that the disk has room.',
      cause: error,
    });
  }
}

async function fill(dest: string, workspace: PrivateClone, options: CloneOptions): Promise<PrivateClone> {
  const { sandboxed = false, exclude = [], env = process.env } = options;
  const { root, base, head, ...rest } = workspace;
  const isExcluded = exclusionTest(topOf(workspace), [dest, ...exclude]);
  const hooks = options.hooks ?? { leavesOut: isExcluded, copy: copyPaths };
  if (root === undefined) {
    // A `.git` that is a file or a link would lead the copy's git to a real repository.
    const skip = (path: string, isFolder: boolean): boolean =>
      hooks.leavesOut(path, isFolder) || (path.endsWith('/.git') && !isFolder);
    const top = await realpath(workspace.path);
    await hooks.copy(top, dest, rawPathsFrom(top, walkFiles(top, skip)));
    return { path: dest, gitDirs: [], private: true };
  }

  const source = await readOnlyGit(workspace, env, sandboxed);
  const repositories = await cloneRepository(
    source,
    dest,
    hooks,
    head === undefined ? undefined : workspace.commit,
  );
  // The listed files are often secrets, and anyone may have written a named commit.
  const included =
    options.hooks || head !== undefined ? [] : await copyIncluded(source, workspace, dest, isExcluded);
  const path = join(dest, relative(root, workspace.path));
  await mkdir(path, { recursive: true });

  // A name such as `@{upstream}` means nothing without the source's settings.
  const name = base !== undefined && (await findBase({ cwd: dest, env }, base)) ? base : workspace.mergeBase;
  const borrowsNothing = head !== undefined && sandboxed;
  for (const cwd of borrowsNothing ? repositories : [])
    await withholdGitData({ cwd, env }, cwd === dest ? { base: name, mergeBase: workspace.mergeBase } : {});
  const gitDirs = workspace.private ? [join(root, '.git'), ...workspace.gitDirs] : workspace.gitDirs;
  return {
    ...rest,
    path,
    root: dest,
    gitDirs: borrowsNothing ? [] : gitDirs,
    ...(name && { base: name }),
    ...(included.length > 0 && { included }),
    private: true,
  };
}
