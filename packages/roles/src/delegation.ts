import type { Definition } from './definition.ts';
import type { RoleProblem } from './problem.ts';

/** The root may delegate unless it says otherwise, and any other role only if it says so. */
export function mayDelegate(role: Definition, position: number): boolean {
  return role.delegation ?? position === 0;
}

/** A root that may not delegate would leave every other role without work. */
export function checkRoot([root, ...members]: readonly Definition[]): RoleProblem[] {
  if (root === undefined || members.length === 0 || mayDelegate(root, 0)) return [];
  const { selector, boundTo } = root;
  const name = boundTo === undefined ? selector : `${selector}, bound to ${boundTo},`;
  return [
    {
      code: 'root-cannot-delegate',
      roles: [selector],
      message: `${name} comes first but may not delegate, so no other role would get a task.`,
      hint: `Put a role that may delegate first, or run this one alone: farero roles run ${selector} TEXT`,
    },
  ];
}
