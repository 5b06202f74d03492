import { FareroError } from '@farero/base';
import { gatherResources, type RunResources } from '@farero/planner';
import type { Engine, Settings } from '@farero/store';
import type { Plan } from '@farero/workflows';

/** This worker cannot take the run, and another may. */
export class UnsupportedRun extends Error {}

/** The providers and the browser of a run, if this worker has them and allows its access level. */
export async function requireResources(
  engine: Engine,
  { user }: Settings,
  plan: Plan,
): Promise<RunResources> {
  if (plan.roles.some((role) => role.enforcement !== 'os') && (user.sandbox ?? 'required') === 'required') {
    throw new UnsupportedRun('It was started without a sandbox, which the settings of this worker require.');
  }
  return gatherResources(engine, { ...plan, packages: [] }).catch(asUnsupported);
}

/** For a fault of this worker's own set-up, which must not pause the run. */
export function asUnsupported(error: unknown): never {
  throw error instanceof FareroError ? new UnsupportedRun(`${error.message} ${error.hint}`) : error;
}
