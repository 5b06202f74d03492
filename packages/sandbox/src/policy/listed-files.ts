// The paths that the person's settings list. One behind a link in the checkout is dropped, since a writer or a commit
// could point that link anywhere.
import { mkdirSync } from 'node:fs';
import { isWithin } from '@farero/base';
import { futurePathOf, isLinkedIn, pathsIn } from '../paths.ts';
import type { Toolchains } from '../toolchains/toolchains.ts';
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
      // One that is a file is mounted as it is. One that cannot be made is skipped.
    }
  }
  const home = futurePathOf(user.home);
  // The private HOME covers the person's, so for a folder that holds their home, its children are listed too.
  const expand = (path: string): string[] => {
    const real = futurePathOf(path);
    if (!isWithin(real, home)) return [path];
    return [...(real === home ? [] : [path]), ...pathsIn(home)];
  };
  return { readable: readable.filter(isUnlinked).flatMap(expand), writable: toWrite.flatMap(expand), hidden };
}
