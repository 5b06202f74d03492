import { join, resolve } from 'node:path';
import { isWithin } from '@farero/base';
import { alternatesOf, gitFoldersOf } from '../git/git-folders.ts';
import { askGit, type Git } from '../git/git.ts';
import { listFiles } from '../git/list-files.ts';
import { ancestorsOf, realPathOf, statsOf } from '../paths.ts';

/** Every path through which a writer could make the user's git run code in the work tree at `git.cwd`. */
export async function findGitDirs(git: Git): Promise<string[]> {
  const root = git.cwd;
  const [{ index }, hooks] = await Promise.all([listFiles(git), hooksFolderOf(git)]);
  const submodules = new Set(index.filter((entry) => entry.isSubmodule).map(({ path }) => join(root, path)));
  const nested = await Promise.all(
    [...submodules].filter(isRealFolder).map(async (cwd) =>
      // `git status` would enter a repository planted in a submodule that is not checked out.
      gitFoldersOf(cwd) === undefined ? [cwd] : findGitDirs({ ...git, cwd }),
    ),
  );
  return outermost([...gitDirsOf(root), ...hooks, ...nested.flat()]);
}

/** What can be found without git's help: `.git`, where it points, and the objects that it borrows. */
export function gitDirsOf(root: string): string[] {
  const folders = gitFoldersOf(root);
  const pointed = folders
    ? [folders.own, folders.common, ...alternatesOf(join(folders.common, 'objects'))]
    : [];
  return outermost([realPathOf(join(root, '.git')) ?? [], pointed].flat());
}

/** Tools such as husky keep the hooks in the work tree. */
async function hooksFolderOf(git: Git): Promise<string[]> {
  // With no overrides, or the answer would be our own. This query runs no hook.
  const setting = await askGit({ ...git, settings: [] }, ['config', '--type=path', 'core.hooksPath']);
  const folder = setting === undefined ? undefined : realPathOf(resolve(git.cwd, setting));
  return folder !== undefined && isRealFolder(folder) && !isWithin(folder, git.cwd) ? [folder] : [];
}

function isRealFolder(path: string): boolean {
  return realPathOf(path) === path && statsOf(path)?.isDirectory() === true;
}

function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestorsOf(path).some((above) => all.has(above)));
}
