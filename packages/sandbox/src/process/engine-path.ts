// `npx`, direnv and a virtual environment put folders of the checkout first on PATH. A writer could leave a `git` or a
// `bwrap` there, which the engine would then run outside any sandbox.
import { delimiter, isAbsolute } from 'node:path';
import { isWithin } from '@farero/base';
import { stepsTo } from '../paths.ts';
import type { Environment } from './environment.ts';
import { findProgram } from './find-program.ts';

/** Kept for the whole process, since one run's writer must not reach the git of another run. */
const distrusted = new Set<string>();

/** Takes the folders of `PATH` that lead into a checkout off the engine's own. */
export function keepOffEnginePath(checkout: string, { PATH = '' }: Environment): void {
  for (const folder of PATH.split(delimiter).filter((entry) => isAbsolute(entry)))
    if (stepsTo(folder).some((step) => isWithin(checkout, step))) distrusted.add(folder);
}

/** `env` for a program that the engine runs for itself. */
export function withEnginePath(env: Environment): Environment {
  const folders = env.PATH?.split(delimiter).filter(
    (folder) => isAbsolute(folder) && !distrusted.has(folder),
  );
  return { ...env, PATH: folders?.join(delimiter) };
}

export function findEngineProgram(name: string, env: Environment): string | undefined {
  return findProgram(name, withEnginePath(env));
}
