import type { WorkspaceFlags } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Outcome } from '../outcome.ts';
import { afterDemo } from '../views/next-steps.ts';
import { withFarero } from './with-farero.ts';

export function demo(repository: string | undefined, { base, sandbox }: WorkspaceFlags): Promise<Outcome> {
  return withFarero(async (farero) => {
    const driven = await drive((options) => farero.demo(repository, { ...options, base, sandbox }));
    const outcome = outcomeOf(driven);
    if (outcome.problem) return outcome;
    return { ...outcome, stderr: [...(outcome.stderr ?? []), ...afterDemo(driven.run, repository)] };
  });
}
