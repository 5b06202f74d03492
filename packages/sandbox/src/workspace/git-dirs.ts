import { join } from 'node:path';
import { isWithin } from '@farero/base';
import { alternatesOf, gitFoldersOf, OBJECT_STORES } from '../git/git-folders.ts';
import type { Git } from '../git/git.ts';
import { listSubmodules } from '../git/list-files.ts';
import { readAllSettings, type GitSetting } from '../git/settings.ts';
import { ancestorsOf, futurePathOf, isRealFolder, realPathsOf, statsOf } from '../paths.ts';
import { codePathsOf } from './code-paths.ts';

/** Every path through which a writer could make the user's git run code in the work tree at `git.cwd`. */
export async function findGitDirs(git: Git, known?: GitSetting[]): Promise<string[]> {
  const root = git.cwd;
  const [gitlinks, settings] = await Promise.all([listSubmodules(git), known ?? readAllSettings(git)]);
  const { folders, files } = codePathsOf(root, settings, git.env);
  const inside = [...folders.map(futurePathOf), ...realPathsOf(files)].filter(
    (path) => path !== root && isWithin(root, path),
  );
  const submodules = gitlinks
    .map(({ path, isWatched }) => ({ cwd: join(root, path), isWatched }))
    .filter(
      ({ cwd, isWatched }) => isRealFolder(cwd) || (isWatched && !statsOf(cwd) && futurePathOf(cwd) === cwd),
    );
  const nested = await Promise.all(
    [...new Set(submodules.map(({ cwd }) => cwd))].map(async (cwd) =>
      // `git status` would enter a repository planted in a submodule that is not checked out.
      gitFoldersOf(cwd) === undefined ? [cwd] : findGitDirs({ ...git, cwd }),
    ),
  );
  return outermost(root, [...gitDirsOf(root), ...inside, ...nested.flat()]);
}

/** What can be found without git's help: `.git`, where it points, and the objects that it borrows. */
export function gitDirsOf(root: string): string[] {
  const folders = gitFoldersOf(root);
  const dotGit = realPathsOf([join(root, '.git')]);
  if (folders === undefined) return dotGit;
  const { own, common } = folders;
  // The person may have moved the objects to another disk.
  const stores = realPathsOf(OBJECT_STORES.map((name) => join(common, name)));
  return outermost(root, [...dotGit, own, common, ...stores, ...alternatesOf(join(common, 'objects'))]);
}

/** Drops each path that lies in another. One in the work tree is not covered by a bare repository around it. */
function outermost(root: string, paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean =>
    ancestorsOf(path).some((above) => all.has(above) && isWithin(root, above) === isWithin(root, path));
  return [...all].filter((path) => !isCovered(path));
}
