import type { Stats } from 'node:fs';
import { basename } from 'node:path';
import { childOf, isInside, toRaw, toText } from '../../raw-paths.ts';
import type { Scope } from '../keep/scope.ts';
import { hasShapeOfGitDir } from './find-git-places.ts';

/** Each is a mount in every writer's sandbox. Any further ones are disarmed when the round ends. */
const MAX_LOCKED = 200;

/** Among the untracked `files` in the working folder: the `.git` of each repository, and each bare repository. */
export function repositoriesToLock({ folder }: Scope, files: Map<string, Stats>): string[] {
  const found = [...files]
    .filter(([path]) => path !== folder && isInside(folder, path))
    .filter(([path, stats]) =>
      basename(path) === '.git'
        ? !stats.isSymbolicLink()
        : hasShapeOfGitDir((name) => files.get(childOf(path, name))),
    )
    .map(([path]) => path)
    // A sandbox takes its paths as text.
    .filter((path) => toRaw(toText(path)) === path);
  return found
    .filter((path) => !found.some((other) => other !== path && isInside(other, path)))
    .slice(0, MAX_LOCKED);
}
