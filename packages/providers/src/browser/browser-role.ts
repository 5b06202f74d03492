import type { Plan, PlanRole } from '@farero/workflows';

/** Its name as a provider and as a server. A package's server has a slash in its name. */
export const BROWSER = 'browser';

export function hasBrowser(role: PlanRole): boolean {
  return role.servers?.some(({ name }) => name === BROWSER) ?? false;
}

export function needsBrowser(plan: Plan): boolean {
  return plan.roles.some(hasBrowser);
}
