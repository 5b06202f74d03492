import type { StartOptions } from '@farero/sdk';
import type { LimitFlags, NamesIn, StartFlags } from './flags.ts';
import { limitsOf } from './limits.ts';
import { readObjective } from './read-objective.ts';

/** A flag that has the name of its option in `StartOptions` needs no line here. */
export async function startOptionsOf(text: string | undefined, flags: StartFlags): Promise<StartOptions> {
  const { objectiveFile, label, model, plugin, requireRole, check, allowHost, ...sameNames } = flags;
  return {
    ...(sameNames satisfies NamesIn<typeof sameNames, StartOptions & LimitFlags>),
    text,
    objective: objectiveFile === undefined ? flags.objective : await readObjective(objectiveFile),
    // A start does this itself, but `workflows plan` knows nothing of posting.
    findings: flags.findings ?? flags.post,
    labels: label,
    models: model,
    plugins: plugin,
    requireRoles: requireRole,
    checks: check,
    allowHosts: allowHost,
    limits: limitsOf(flags),
  };
}
