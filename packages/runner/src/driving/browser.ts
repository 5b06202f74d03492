import type { Plan, PlanRole } from '@farero/workflows';

export function hasBrowser(_plan: Plan, _role: PlanRole): boolean {
  return false;
}
