import { isWithin } from '@farero/base';
import { ancestorsOf, futurePathOf, linksTo, realPathOf, realPathsOf, type Link } from '../paths.ts';
import type { Confinement, Mount } from './confinement.ts';
import { systemFolders, systemSecrets } from './system-folders.ts';

/** What a process finds at a real path and below it. With no `source`, that is the host's own file or folder. */
export interface Rule extends Partial<Pick<Mount, 'source' | 'overlay'>> {
  path: string;
  access: Mount['access'] | 'hidden';
}

/** One rule for each path that needs one, shallowest first, so that applying them in order lets the deepest win. */
export function rulesFor({ readable, writable, hidden, mounts = [] }: Confinement): Rule[] {
  const existing = (paths: string[], access: Rule['access']): Rule[] =>
    realPathsOf(paths).map((path) => ({ path, access }));
  // A path inside a frozen copy is not resolved, since the copy does not have the host's links.
  const copies = mounts.filter(({ access }) => access === 'frozen');
  const isInCopy = ({ path }: Mount): boolean => copies.some((copy) => isWithin(copy.path, path));
  const weakestFirst = [
    ...existing([...systemFolders(), ...readable], 'readable'),
    ...mounts.map((mount) => (isInCopy(mount) ? mount : { ...mount, path: futurePathOf(mount.path) })),
    ...existing(writable, 'writable'),
    ...existing(hidden, 'hidden'),
  ];
  const listed = new Set(weakestFirst.map(({ path }) => path));
  const secrets = existing(systemSecrets(), 'hidden').filter(({ path }) => !listed.has(path));

  const rules: Rule[] = [];
  const sorted = [...secrets, ...weakestFirst].sort(shallowestFirst);
  for (const rule of new Map(sorted.map((one) => [one.path, one])).values()) {
    if (isNeeded(rule, ruleAt(rules, rule.path))) rules.push(rule);
  }
  return rules;
}

function isNeeded(rule: Rule, above: Rule | undefined): boolean {
  if (rule.access === 'hidden') return showsHostFiles(above);
  if (!showsHostFiles(above)) return true;
  // Skip a missing path, since its mount point would be created in one of the person's folders.
  if (rule.source !== undefined) return realPathOf(rule.path) !== undefined;
  return rule.access !== 'readable' || above?.access !== 'readable';
}

function showsHostFiles(rule: Rule | undefined): boolean {
  return rule !== undefined && rule.source === undefined && rule.access !== 'hidden';
}

/** `path` is a real path. */
export function ruleAt(rules: Rule[], path: string): Rule | undefined {
  return rules.findLast((rule) => path.startsWith(rule.path) && isWithin(rule.path, path));
}

/** Rules name real paths. These are the links to them that a sandbox would lack, and that have to be made again. */
export function linksToRestore({ readable, writable, mounts = [] }: Confinement, rules: Rule[]): Link[] {
  const named = new Set([...systemFolders(), ...readable, ...writable, ...mounts.map(({ path }) => path)]);
  const links = new Map([...named].flatMap(linksTo).map((link) => [link.path, link]));
  return [...links.values()].filter(({ path }) => {
    const access = ruleAt(rules, path)?.access;
    return access === undefined || access === 'hidden' || access === 'private';
  });
}

/**
 * The person's writable folders that lead to a protected path. They must not be renamed: that would carry the
 * protection away, and leave the path free for a replacement.
 */
export function foldersToPin(rules: Rule[]): string[] {
  const above = rules.filter((rule) => rule.access !== 'writable').flatMap((rule) => ancestorsOf(rule.path));
  return [...new Set(above)].filter((folder) => {
    const rule = ruleAt(rules, folder);
    return showsHostFiles(rule) && rule?.access === 'writable';
  });
}

export function shallowestFirst(a: Rule, b: Rule): number {
  return a.path.length - b.path.length;
}
