import { isWithin } from '@farero/base';
import { ancestorsOf, realPathOf } from '../paths.ts';
import type { Confinement } from './confinement.ts';

/** `private` is an empty folder of the process's own, in place of one that the machine shares. */
export type Access = 'readable' | 'writable' | 'hidden' | 'private';

export interface Rule {
  path: string;
  access: Access;
}

/** One rule for each real path, shallowest first, so that applying them in order lets the deepest win. */
export function rulesFor(confinement: Confinement, privateFolders: string[] = []): Rule[] {
  const weakestFirst: [Access, string[]][] = [
    ['readable', ['/']],
    ['private', privateFolders],
    ['readable', confinement.readable],
    ['writable', confinement.writable],
    ['hidden', confinement.hidden],
  ];
  const rules = new Map<string, Rule>();
  for (const [access, paths] of weakestFirst) {
    for (const path of paths.map(realPathOf)) {
      if (path !== undefined) rules.set(path, { path, access });
    }
  }
  return [...rules.values()].sort(shallowestFirst);
}

export function accessAt(rules: Rule[], path: string): Access | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path))?.access;
}

/**
 * The writable folders that lead to a protected path. They must not be renamed: that would carry the
 * protection away, and leave the path free for a replacement.
 */
export function foldersToPin(rules: Rule[]): string[] {
  const above = rules.filter((rule) => rule.access !== 'writable').flatMap((rule) => ancestorsOf(rule.path));
  return [...new Set(above)].filter((folder) => accessAt(rules, folder) === 'writable');
}

export function shallowestFirst(a: Rule, b: Rule): number {
  return a.path.length - b.path.length;
}
