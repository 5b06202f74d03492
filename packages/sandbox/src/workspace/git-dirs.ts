import { join } from 'node:path';
import { isWithin } from '@farero/base';
import { alternatesOf, gitFoldersOf, OBJECT_STORES } from '../git/git-folders.ts';
import type { Git } from '../git/git.ts';
import { listSubmodules } from '../git/list-files.ts';
import { readAllSettings } from '../git/settings.ts';
import { ancestorsOf, futurePathOf, isRealFolder, realPathOf, statsOf } from '../paths.ts';
import { codePathsOf } from './code-paths.ts';

/** Every path through which a writer could make the user's git run code in the work tree at `git.cwd`. */
export async function findGitDirs(git: Git, known = readAllSettings(git)): Promise<string[]> {
  const root = git.cwd;
  const [gitlinks, settings] = await Promise.all([listSubmodules(git), known]);
  const { folders, files } = codePathsOf(root, settings, git.env);
  const inside = [...folders.map(futurePathOf), ...files.flatMap((file) => realPathOf(file) ?? [])].filter(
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
  const entry = realPathOf(join(root, '.git')) ?? [];
  if (folders === undefined) return [entry].flat();
  // The person may have moved the objects to another disk.
  const stores = OBJECT_STORES.flatMap((name) => realPathOf(join(folders.common, name)) ?? []);
  return outermost(
    root,
    [entry, folders.own, folders.common, stores, alternatesOf(join(folders.common, 'objects'))].flat(),
  );
}

/** What lies in the work tree counts apart, since a bare repository may hold its own work trees. */
function outermost(root: string, paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean =>
    ancestorsOf(path).some((above) => all.has(above) && isWithin(root, above) === isWithin(root, path));
  return [...all].filter((path) => !isCovered(path));
}
