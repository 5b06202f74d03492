import { existsSync } from 'node:fs';
import { realPathOf, workTreeAround } from '@farero/sandbox';
import { readRepositoriesBelow, type Engine } from '@farero/store';

/** The top of the checkout that holds `folder`, or else the folder, as a real path. A linked worktree is its own. */
export function repositoryOf(folder: string): string {
  const real = realPathOf(folder) ?? folder;
  return workTreeAround(real) ?? real;
}

/**
 * What the runs of the working folder's repository have as their `repository`.
 * Besides its top, that can be a subfolder in which a run started before `git init`.
 */
export function repositoriesHere({ cwd, database }: Engine): string[] {
  const top = repositoryOf(cwd);
  // A folder that is gone may have been a checkout of its own.
  const isPart = (folder: string): boolean => existsSync(folder) && workTreeAround(folder) === top;
  return [top, ...readRepositoriesBelow(database, top).filter(isPart)];
}

/** If the working folder is in no repository, the repositories below it that have runs. */
export function repositoriesBelow({ cwd, database }: Engine): string[] {
  const folder = repositoryOf(cwd);
  return workTreeAround(folder) === undefined ? readRepositoriesBelow(database, folder) : [];
}
