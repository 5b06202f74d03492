import { nearest } from '@farero/base';
import type { PinnedPackage } from '@farero/plugins';
import { parseSelector, shortName, type RoleProblem } from '@farero/roles';
import type { Settings } from '@farero/store';
import { listSelectors, roleContext } from '../roles/role-context.ts';

/** Finds bindings and model lists for roles that `packages` lack. Those for other packages are ignored. */
export function findMissingRoles(packages: readonly PinnedPackage[], settings: Settings): RoleProblem[] {
  const owners = new Set<string | undefined>(packages.map(({ name }) => name));
  const defined = listSelectors(roleContext(packages, [], settings));
  const inFull = (name: string | undefined): string | undefined =>
    defined.find((other) => shortName(other) === name);
  return (['user', 'project'] as const).flatMap((kind) => {
    const [place, flag] =
      kind === 'user' ? ['Your settings have', ''] : ['The project file has', ' --project'];
    return Object.keys({ ...settings[kind].bindings, ...settings[kind].models })
      .filter((selector) => !defined.includes(selector))
      .filter((selector) => owners.has(parseSelector(selector).package) || inFull(selector) !== undefined)
      .map((selector): RoleProblem => {
        const meant = inFull(nearest(shortName(selector), defined.map(shortName)));
        return {
          code: 'missing-role',
          roles: [selector],
          message: `${place} a choice for ${selector}, and there is no such role.`,
          hint: `${meant === undefined ? '' : `Did you mean ${meant}? `}To drop the choice: farero roles reset ${selector}${flag}`,
        };
      });
  });
}
