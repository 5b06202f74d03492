import { dirname } from 'node:path';
import { isWithin } from '@farero/base';
import { ancestorsOf, locationOf, pathsIn, realPathOf, stepsTo } from '../paths.ts';

/** Leaves out the files and folders in `excluded`, by listing the other children of each folder above one. */
export function pathsWithout(paths: string[], excluded: string[]): string[] {
  const holes = excluded.map(locationOf);
  const holders = new Set(holes.flatMap(ancestorsOf));
  const around = (path: string): string[] => {
    const real = realPathOf(path);
    if (real === undefined || holes.includes(real) || holes.includes(locationOf(path))) return [];
    if (!holders.has(real)) return [path];
    // A link that leads out of the folder is dropped, since listing it would show its target.
    return pathsIn(path)
      .filter((child) => isWithin(real, dirname(realPathOf(child) ?? '/')))
      .flatMap(around);
  };
  return paths.flatMap(around);
}

/** Drops each path whose target, and every link on the way to it, is already there. Each costs a mount. */
export function fewestPaths(paths: string[], isSystem: (path: string) => boolean): string[] {
  const entries = [...new Set(paths)]
    .flatMap((path) => {
      const real = realPathOf(path);
      return real === undefined ? [] : { path, real, steps: stepsTo(path) };
    })
    .sort((a, b) => a.real.length - b.real.length || b.steps.length - a.steps.length);
  const targets = new Set(entries.map(({ real }) => real));
  const kept = new Set<string>();
  const isThere = (path: string): boolean =>
    kept.has(path) || isSystem(path) || ancestorsOf(path).some((folder) => targets.has(folder));
  return entries.flatMap(({ path, steps }) => {
    if (steps.every(isThere)) return [];
    for (const step of steps) kept.add(step);
    return [path];
  });
}
