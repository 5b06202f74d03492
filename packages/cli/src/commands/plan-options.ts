import type { StartOptions } from '@farero/sdk';
import type { PlanFlags } from '../arguments/flags.ts';
import { limitsOf } from '../driving/limits.ts';
import { readObjective } from './read-objective.ts';

/** Most flags have the name of their option. */
export async function planOptionsOf(text: string | undefined, flags: PlanFlags): Promise<StartOptions> {
  const { objectiveFile, label, model, requireRole, check, allowHost, ...same } = flags;
  return {
    ...same,
    text,
    objective: objectiveFile === undefined ? flags.objective : await readObjective(objectiveFile),
    labels: label,
    models: model,
    requireRoles: requireRole,
    checks: check,
    allowHosts: allowHost,
    limits: limitsOf(flags),
  };
}
