import { FareroError } from '@farero/base';
import type { PackageRole } from '@farero/manifest';
import type { PinnedPackage } from '@farero/plugins';
import { ADD_BROWSER, whyNoBrowser, type Offer } from '@farero/providers';
import {
  findRole,
  isAgentFile,
  parseSelector,
  shortName,
  type ProviderOffer,
  type ResolvedRole,
  type RoleContext,
  type RoleProblem,
} from '@farero/roles';
import type { Settings } from '@farero/store';

export function roleContext(
  packages: readonly PinnedPackage[],
  providers: readonly ProviderOffer[],
  { user, project }: Settings,
): RoleContext {
  const roles = packages.flatMap(({ name, package: { roles: declared } }) =>
    Object.entries(declared).map(([role, definition]) => [`${name}/${role}`, definition] as const),
  );
  return { packageRoles: new Map(roles), providers, user, project, unmet: (role) => unmet(role, user) };
}

export function listSelectors({ packageRoles, user, project }: RoleContext): string[] {
  return [...packageRoles.keys(), ...Object.keys({ ...user.roles, ...project.roles })];
}

export function requireSelector(name: string, selectors: readonly string[]): string {
  const found = findRole(name, selectors);
  if (found.ok) return found.selector;
  const { code, message, hint } = found.problem;
  throw new FareroError('usage', code, message, { hint, details: { problems: [found.problem] } });
}

/** As `requireSelector`, but a bare name means a bundled role only if no other has it, and an agent file last of all. */
export function requireRoleAmong(
  name: string,
  selectors: readonly string[],
  packages: readonly PinnedPackage[],
): string {
  const bundled = new Set<string | undefined>(packages.flatMap((pack) => (pack.bundled ? pack.name : [])));
  const ours = selectors.filter((selector) => !isAgentFile(selector));
  const chosen = ours.filter((selector) => !bundled.has(parseSelector(selector).package));
  return requireSelector(
    name,
    [chosen, ours].find((some) => some.map(shortName).includes(name)) ?? selectors,
  );
}

export function providersUsedBy(roles: readonly ResolvedRole[]): string[] {
  return [...new Set(roles.flatMap(({ models }) => models.map(({ provider }) => provider)))];
}

function unmet({ requires }: PackageRole, user: Settings['user']): string | undefined {
  const lack = requires.browser ? whyNoBrowser(user) : undefined;
  return lack && `it needs a browser, and ${lack} (run: ${ADD_BROWSER})`;
}

export function refuseProblems(problems: readonly RoleProblem[], offers?: readonly Offer[]): void {
  if (problems.length > 0) throw toRefusal(problems, offers);
}

/** Reports the first problem that adding a provider would not fix, or else the first of all. */
export function toRefusal(problems: readonly RoleProblem[], offers: readonly Offer[] = []): FareroError {
  const lacksModel = ({ code }: RoleProblem): boolean => code === 'no-provider' || code === 'no-model';
  const problem = problems.find((other) => !lacksModel(other)) ?? problems[0];
  if (problem === undefined) throw new Error('A refusal needs a problem.');
  // A broken provider is the likelier cause of a missing model.
  const cause = lacksModel(problem) ? offers.find((offer) => offer.problem)?.problem : undefined;
  const message = cause === undefined ? problem.message : `${problem.message} ${cause.message}`;
  return new FareroError('refused', problem.code, message, {
    hint: (cause ?? problem).hint,
    details: { problems },
  });
}
