import { suggest } from '@farero/base';
import type { RoleProblem } from './problem.ts';

export interface Selector {
  /** Absent for a local role. */
  package?: string;
  role: string;
}

export type FoundRole = { ok: true; selector: string } | { ok: false; problem: RoleProblem };

export function parseSelector(selector: string): Selector {
  const slash = selector.indexOf('/');
  if (slash === -1) return { role: selector };
  return { package: selector.slice(0, slash), role: selector.slice(slash + 1) };
}

export function shortName(selector: string): string {
  return parseSelector(selector).role;
}

/** Takes a selector or a bare name. A local role wins over a package's role, since it has no longer name. */
export function findRole(name: string, selectors: readonly string[]): FoundRole {
  if (selectors.includes(name)) return { ok: true, selector: name };
  const matches = selectors.filter((selector) => shortName(selector) === name);
  const [selector] = matches;
  if (selector === undefined) return { ok: false, problem: unknownRole(name, selectors) };
  if (matches.length === 1) return { ok: true, selector };
  return {
    ok: false,
    problem: {
      code: 'ambiguous-role',
      roles: matches,
      message: `More than one role is called ${name}.`,
      hint: `Name one in full: ${matches.join(', ')}.`,
    },
  };
}

export function unknownRole(name: string, selectors: readonly string[]): RoleProblem {
  const names = name.includes('/') ? selectors : [...new Set(selectors.map(shortName))];
  // Settings take no bare name for a package's role.
  const inFull = selectors.filter((selector) => shortName(selector) === name);
  return {
    code: 'unknown-role',
    roles: [name],
    message: `There is no role ${name}.`,
    hint:
      inFull.length > 0
        ? `Name it in full: ${inFull.join(', ')}.`
        : suggest(name, names, 'Install a package that has roles: farero plugins install SOURCE'),
  };
}

/** Bare names while they all come from one package, else selectors. */
export function displayNames(selectors: readonly string[]): string[] {
  const packages = new Set(selectors.map((selector) => parseSelector(selector).package));
  return packages.size === 1 ? selectors.map(shortName) : [...selectors];
}
