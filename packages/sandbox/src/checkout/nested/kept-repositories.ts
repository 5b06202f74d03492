import { basename } from 'node:path';
import { childOf, isInside } from '../../raw-paths.ts';
import { kindOf } from '../entries.ts';
import type { KeptState } from '../keep/kept-state.ts';
import { hasShapeOfGitDir } from './find-git-places.ts';

/** Each is a mount in every writer's sandbox. Any further ones are disarmed when the round ends. */
const MAX_LOCKED = 200;

/** The `.git` of each untracked repository that the person had in the working folder, and each bare repository. */
export function keptRepositories({ copied, scope }: KeptState): string[] {
  const paths = new Set(copied.map(({ path }) => path));
  const found = copied
    .filter(({ path }) => path !== scope.folder && isInside(scope.folder, path))
    .filter(({ path, mode }) =>
      basename(path) === '.git'
        ? kindOf({ mode }) !== 'link'
        : hasShapeOfGitDir((name) => paths.has(childOf(path, name))),
    )
    .map(({ path }) => path);
  return found
    .filter((path) => !found.some((other) => other !== path && isInside(other, path)))
    .slice(0, MAX_LOCKED);
}
