import type { Plan, PlanRole } from './plan.ts';

/** The fields of a role that decide who may delegate to whom. They are known before any model is chosen. */
export type Seat = Pick<PlanRole, 'selector' | 'readOnly' | 'delegation'>;

/** The roles that `selector` may delegate to. Edges only point down the template, so waits form no cycle. */
export function delegatesOf<Role extends Seat>(
  { roles }: { roles: readonly Role[] },
  selector: string,
): Role[] {
  const index = roles.findIndex((role) => role.selector === selector);
  const from = roles[index];
  if (!from?.delegation) return [];
  const mayReachWriters = index === 0 || !from.readOnly;
  return roles.slice(index + 1).filter((role) => mayReachWriters || role.readOnly);
}

/** Whether the root has anyone to delegate to. */
export function hasMembers(plan: Pick<Plan, 'roles'>): boolean {
  return delegatesOf(plan, plan.roles[0].selector).length > 0;
}

/** The makers that a fanout role has a chain for. None for any other role. */
export function makersOf({ fanout, models }: Pick<PlanRole, 'fanout' | 'models'>): string[] {
  return fanout === undefined ? [] : [...new Set(models.map((model) => model.maker))];
}
