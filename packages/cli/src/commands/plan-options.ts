import type { PlanOptions } from '@farero/runner';
import type { PlanFlags } from '../arguments/flags.ts';
import { limitsOf } from '../driving/limits.ts';
import { readObjective } from './read-objective.ts';

export async function planOptionsOf(text: string | undefined, flags: PlanFlags): Promise<PlanOptions> {
  const { from, simulate, model, base, sandbox, allowAll, readOnly, projectRef, objectiveFile } = flags;
  const objective = objectiveFile === undefined ? flags.objective : await readObjective(objectiveFile);
  return {
    text,
    objective,
    from,
    simulate,
    models: model,
    base,
    sandbox,
    allowAll,
    with: flags.with,
    readOnly,
    projectRef,
    limits: limitsOf(flags),
  };
}
