import { checkHosts } from '@farero/base';
import { loadSettings, readEventsOfType, type Engine } from '@farero/store';
import type { Plan } from '@farero/workflows';
import { plannedAccess } from '../plan/access.ts';
import type { PlanOptions } from '../plan/plan-options.ts';

/** The access of a run that follows up or repeats run `id`: the settings as they are now, and the hosts it was allowed. */
export async function inheritAccess(
  { home, database }: Engine,
  id: string,
  plan: Plan,
  { allowHosts }: Pick<PlanOptions, 'allowHosts'>,
): Promise<Partial<Plan>> {
  const resumed = readEventsOfType(database, id, 'run.resumed').flatMap((event) => event.allowHosts ?? []);
  const { user } = await loadSettings(home, home.folder);
  return plannedAccess(user, plan.roles, [...(plan.allowHosts ?? []), ...resumed, ...checkHosts(allowHosts)]);
}
