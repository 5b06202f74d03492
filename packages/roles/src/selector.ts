import { nearest, suggest } from '@farero/base';
import type { RoleProblem } from './problem.ts';

const AGENT_FILES =
  "An agent file is named by its client and its file's name: .claude/NAME, .codex/NAME, .opencode/NAME, .gemini/NAME or .github/NAME. See them all: farero roles list";

export interface Selector {
  /** Absent for a local role, which an agent file is too. */
  package?: string;
  role: string;
}

export type FoundRole = { ok: true; selector: string } | { ok: false; problem: RoleProblem };

export function parseSelector(selector: string): Selector {
  const slash = selector.indexOf('/');
  if (slash === -1 || isAgentFile(selector)) return { role: selector.slice(slash + 1) };
  return { package: selector.slice(0, slash), role: selector.slice(slash + 1) };
}

/** Whether a selector is like `.claude/reviewer`. No name of a package or of another local role starts with a dot. */
export function isAgentFile(selector: string): boolean {
  return selector.startsWith('.');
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
        : isAgentFile(name)
          ? suggestAgentFile(name, selectors)
          : suggest(name, names, 'Install a package that has roles: farero plugins install SOURCE'),
  };
}

/** The agent file that `name` is most likely a typo or the path of. The client is left out, since it is near in all. */
export function nearestAgentFile(name: string, selectors: readonly string[]): string | undefined {
  const files = selectors.filter(isAgentFile);
  const word = name.slice(name.lastIndexOf('/') + 1).replace(/(\.agent)?\.(md|toml)$/, '');
  const meant = nearest(word, files.map(shortName));
  const namesakes = files.filter((file) => shortName(file) === meant);
  return namesakes.find((file) => file.startsWith(name.slice(0, name.indexOf('/') + 1))) ?? namesakes[0];
}

function suggestAgentFile(name: string, selectors: readonly string[]): string {
  const meant = nearestAgentFile(name, selectors);
  return meant === undefined ? AGENT_FILES : `Did you mean ${meant}?`;
}

/** Bare names while they all come from one package, else selectors. */
export function displayNames(selectors: readonly string[]): string[] {
  const owners = new Set(selectors.map((selector) => selector.slice(0, selector.indexOf('/') + 1)));
  return owners.size === 1 ? selectors.map(shortName) : [...selectors];
}
