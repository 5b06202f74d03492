import { isAbsolute } from 'node:path';
import { statsOf } from '../paths.ts';
import { findToolchains } from '../toolchains/find-toolchains.ts';
import type { Git } from './git.ts';
import type { GitSetting } from './settings.ts';

export function filterCommandsIn(settings: GitSetting[]): GitSetting[] {
  return settings.filter(({ key }) => /^filter\..*\.(clean|smudge|process)$/s.test(key));
}

/** The same git, whose sandbox also shows the person's toolchains and the files that these filter commands name. */
export function withFilterPrograms(git: Git, commands: GitSetting[]): Git {
  if (git.confinement === undefined || commands.length === 0) return git;
  const named = commands
    .flatMap(({ value }) => value.match(/"[^"]*"|'[^']*'|\S+/g) ?? [])
    .map((word) => word.replace(/^["']|["']$/g, ''))
    .filter((word) => isAbsolute(word) && statsOf(word)?.isDirectory() === false);
  const readable = [...git.confinement.readable, ...findToolchains(git.env).readable, ...named];
  return { ...git, confinement: { ...git.confinement, readable } };
}
