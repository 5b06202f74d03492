import { isWithin } from '@farero/base';
import { isInAny, realPathOf } from '../paths.ts';

/** A test for the paths under `top` that lie in one of `folders`. A folder that holds `top` excludes nothing. */
export function exclusionOf(top: string, folders: string[]): (path: string) => boolean {
  const inside = folders.flatMap((folder) => realPathOf(folder) ?? []).filter((path) => !isWithin(path, top));
  return (path) => isInAny(inside, path);
}
