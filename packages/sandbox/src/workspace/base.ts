import { FareroError } from '@farero/base';
import { resolveRef, type Git } from '../git/git.ts';

export interface Base {
  name: string;
  commit: string;
}

export async function findBase(git: Git, name: string): Promise<Base | undefined> {
  // Agents put the name in git commands, where a leading dash would make it an option.
  if (name.startsWith('-') || name.includes('\0')) return undefined;
  const commit = await resolveRef(git, `${name}^{commit}`);
  // `^main` verifies too, as "not main".
  return commit === undefined || commit.startsWith('^') ? undefined : { name, commit };
}

export function unknownBase(name: string, reason: string): FareroError {
  return new FareroError('usage', 'unknown-base', `Cannot compare with ${JSON.stringify(name)}: ${reason}.`, {
    hint: 'Give --base a branch, tag or commit of the repository (fetch it first if need be), or leave it out.',
  });
}
