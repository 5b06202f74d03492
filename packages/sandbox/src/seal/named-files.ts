// The paths that the person's settings and variables name are never reached through a link in the checkout, which a
// writer or a commit could point anywhere.
import { mkdirSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { isWithin } from '@farero/base';
import type { Mount } from '../confinement/confinement.ts';
import { futurePathOf, isInAny, isLinkedIn, namesIn, realPathOf } from '../paths.ts';
import { CERTIFICATE_VARIABLES, pickVariables, type Environment } from '../process/environment.ts';
import { nodeFolders, programFolders } from '../toolchains/program-folders.ts';
import type { Toolchains } from '../toolchains/toolchains.ts';
import { topOf } from '../workspace/workspace.ts';
import type { Files } from './git-view.ts';
import type { SandboxPolicy } from './policy.ts';

export function listedFiles(
  { user, readable, writable, hidden }: SandboxPolicy,
  { checkouts }: Toolchains,
): Partial<Files> {
  const isUnlinked = (path: string): boolean => !isLinkedIn(checkouts, path);
  const toWrite = writable.filter(isUnlinked);
  for (const folder of toWrite) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // One that is a file, or cannot be made, is mounted as it is or skipped.
    }
  }
  const home = futurePathOf(user.home);
  // The private HOME covers the person's, so a folder that holds theirs is given by its parts.
  const expand = (path: string): string[] => {
    const real = futurePathOf(path);
    if (!isWithin(real, home)) return [path];
    return [...(real === home ? [] : [path]), ...namesIn(home).map((name) => join(home, name))];
  };
  return { readable: readable.filter(isUnlinked).flatMap(expand), writable: toWrite.flatMap(expand), hidden };
}

/** `mounts` are those of the workspace's view. */
export function programFiles(
  { user, view, programs = [], ...listed }: SandboxPolicy,
  { readable, checkouts }: Toolchains,
  env: Environment,
  mounts: Mount[] = [],
): Partial<Files> {
  const certificates = Object.values(pickVariables(env, CERTIFICATE_VARIABLES)).filter((path) =>
    isAbsolute(path),
  );
  // The workspace's own tools and dependencies come with its view, where they may be written.
  const isOutside = (path: string): boolean => !view || !isWithin(topOf(view.workspace), futurePathOf(path));
  // The engine's Node opens the sandbox's ports.
  const own = [...nodeFolders(), ...programFolders(programs, user.env, checkouts)];
  const given = [...listed.readable, ...listed.writable, ...mounts.map(({ path }) => path)];
  return {
    readable: [
      ...[...readable, ...certificates].filter((path) => isOutside(path) && !isLinkedIn(checkouts, path)),
      ...own.filter((path) => basename(path) !== 'node_modules' || isOutside(path)),
    ],
    // A program that runs from its own repository needs neither the history nor the logins in its settings.
    hidden: own
      .flatMap((path) => realPathOf(join(path, '.git')) ?? [])
      .filter((git) => isOutside(git) && !isInAny(given.map(futurePathOf), git)),
  };
}
