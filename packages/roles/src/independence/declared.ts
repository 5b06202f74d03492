import type { RoleContext } from '../context.ts';
import type { RoleProblem } from '../problem.ts';
import { parseSelector, unknownRole } from '../selector.ts';
import { localRoleNames, localRoleOf } from '../settings.ts';

/**
 * The problems with a local role's `requires.independentFrom`. Ignoring a misspelt name would let the two roles share a
 * model. A role of a package that is not in `context` cannot be judged, and passes.
 */
export function checkDeclaredRivals(context: RoleContext, name: string): RoleProblem[] {
  const rivals = localRoleOf(context, name)?.requires?.independentFrom ?? [];
  if (rivals.length === 0) return [];
  const selectors = [...context.packageRoles.keys(), ...localRoleNames(context)];
  const owners = new Set([undefined, ...selectors.map((selector) => parseSelector(selector).package)]);
  return rivals
    .filter((rival) => owners.has(parseSelector(rival).package) && !selectors.includes(rival))
    .map((rival) => ({
      code: 'missing-role',
      roles: [name, rival],
      message: `${name} must be independent of ${rival}, and there is no such role.`,
      hint: `Correct roles.${name}.requires.independentFrom in the settings. ${unknownRole(rival, selectors).hint}`,
    }));
}
