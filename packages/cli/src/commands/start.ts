import type { PlanFlags } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Outcome } from '../outcome.ts';
import { planOptionsOf } from './plan-options.ts';
import { withFarero } from './with-farero.ts';

export async function start(workflow: string, text: string | undefined, flags: PlanFlags): Promise<Outcome> {
  const planning = await planOptionsOf(text, flags);
  return withFarero(async ({ workflows }) =>
    outcomeOf(await drive((options) => workflows.start(workflow, { ...planning, ...options }))),
  );
}
