// `npx`, direnv and a virtual environment put folders of the checkout first on PATH. A writer could leave a `git` or a
// `bwrap` there, which the engine would then run outside any sandbox.
import { delimiter, isAbsolute } from 'node:path';
import { isWithin } from '@farero/base';
import { workTreeAround } from '../git/git-folders.ts';
import { realPathOf, stepsTo } from '../paths.ts';
import { sharedFolderTest } from '../toolchains/folders.ts';
import type { Environment } from './environment.ts';
import { findProgram } from './find-program.ts';

/** Shared by all runs of this process, so that one run's writer cannot supply another run's git. */
let distrusted: Set<string> | undefined;
const checkouts = new Set<string>();

/** From now on, the engine looks for its own programs in no folder of `PATH` that leads into `checkout`. */
export function distrustCheckout(checkout: string, env: Environment): void {
  checkouts.add(checkout);
  for (const folder of foldersInto(checkout, env)) distrustedFolders().add(folder);
}

export function distrustedCheckouts(): string[] {
  return [...checkouts];
}

/** The environment for a program that the engine itself runs, such as git. */
export function withEnginePath(env: Environment): Environment {
  return {
    ...env,
    PATH: foldersOf(env)
      ?.filter((folder) => !distrustedFolders().has(folder))
      .join(delimiter),
  };
}

export function findEngineProgram(name: string, env: Environment): string | undefined {
  return findProgram(name, withEnginePath(env));
}

/** The checkout around the current folder is always distrusted, since an earlier run may have written there. */
function distrustedFolders(): Set<string> {
  if (distrusted !== undefined) return distrusted;
  const top = workTreeAround(realPathOf('.') ?? '/');
  const isCheckout = top !== undefined && !sharedFolderTest(process.env)(top);
  return (distrusted = new Set(isCheckout ? foldersInto(top, process.env) : []));
}

function foldersInto(checkout: string, env: Environment): string[] {
  return (foldersOf(env) ?? []).filter((folder) => stepsTo(folder).some((step) => isWithin(checkout, step)));
}

function foldersOf({ PATH }: Environment): string[] | undefined {
  return PATH?.split(delimiter).filter((folder) => isAbsolute(folder));
}
