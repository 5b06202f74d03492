import { relative } from 'node:path';
import { isWithin } from '@farero/base';
import { futurePathOf } from '../../paths.ts';
import { topOf, type Workspace } from '../../workspace/workspace.ts';
import { isInside, toRaw } from '../../raw-paths.ts';

/** The part of a checkout that its writers can reach. Plain JSON. */
export interface Scope {
  top: string;
  folder: string;
  excluded: string[];
}

/** A sandbox keeps writers to the working folder. `hidden` are folders such as a home folder inside the checkout. */
export function scopeOf(workspace: Workspace, sandboxed: boolean, hidden: string[]): Scope {
  const top = topOf(workspace);
  const unreachable = [...hidden, ...(sandboxed ? workspace.gitDirs : [])];
  const inside = unreachable.map(futurePathOf).filter((path) => isWithin(top, path));
  const working = toRaw(relative(top, workspace.path));
  const excluded = inside
    .map((path) => toRaw(relative(top, path)))
    .filter((path) => !isInside(path, working));
  return {
    top,
    folder: sandboxed ? working : '',
    excluded: [...new Set(workspace.root === undefined ? excluded : ['.git', ...excluded])],
  };
}

/** The folders above the scope count as inside it. */
export function isInScope({ folder, excluded }: Scope, path: string): boolean {
  return (isInside(folder, path) || isInside(path, folder)) && !excluded.some((one) => isInside(one, path));
}
