import { FareroError } from '@farero/base';
import { gatherResources, type RunResources } from '@farero/planner';
import { loadSettings, type Engine } from '@farero/store';
import type { Plan } from '@farero/workflows';

/** This worker cannot take the run, and another may. */
export class UnsupportedRun extends Error {}

/** Gathers a run's providers and browser, or throws `UnsupportedRun`. */
export async function requireResources(engine: Engine, plan: Plan): Promise<RunResources> {
  try {
    const { sandbox = 'required' } = (await loadSettings(engine.home, engine.home.folder)).user;
    if (sandbox === 'required' && plan.roles.some((role) => role.enforcement !== 'os'))
      throw new UnsupportedRun(
        'It was started without a sandbox, which the settings of this worker require.',
      );
    return await gatherResources(engine, { ...plan, packages: [] });
  } catch (error) {
    throw error instanceof FareroError ? new UnsupportedRun(`${error.message} ${error.hint}`) : error;
  }
}
