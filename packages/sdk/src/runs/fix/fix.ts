import { FareroError } from '@farero/base';
import { showRun, type RunView } from '@farero/history';
import { planFix, requireObjective } from '@farero/planner';
import { hasSharedWork } from '@farero/workflows';
import type { FixOptions } from '../../api/runs.ts';
import type { Context } from '../../context.ts';
import { requireEnded } from '../findings.ts';
import { refuseMirror } from '../run-control.ts';
import { startRun } from '../start.ts';
import { chooseFindings } from './choose-findings.ts';
import { writeFixRequest } from './fix-request.ts';

/** Starts `change-build` on the findings of run `id`, and on the files that they are about. */
export async function fixRun(
  context: Context,
  id: string,
  findings: string[],
  options: FixOptions,
): Promise<RunView> {
  const run = showRun(context.engine, id);
  const goOn = run.status === 'running' ? 'wait' : 'resume';
  requireEnded(run, `Let it end: farero runs ${goOn} ${id}. Or stop it: farero runs cancel ${id}`);
  if (hasSharedWork(run.plan)) requireLatestInClone(context, run);
  const text = writeFixRequest(id, chooseFindings(run, findings));
  const { plan, resources, missingChange } = await planFix(context.engine, run, options);
  if (missingChange) throw missingChange;
  const objective = await requireObjective(plan.template, { text });
  return startRun(context, { plan: { ...plan, objective }, resources }, options);
}

/** The fix goes on in the run's clone, which must be on this machine and as the run left it. */
function requireLatestInClone({ engine }: Context, { id, continuedBy }: RunView): void {
  refuseMirror(engine, id, 'fix');
  if (continuedBy === undefined) return;
  const message = `Run ${continuedBy} has gone on from the work of ${id}.`;
  throw new FareroError('refused', 'already-continued', message, {
    hint: `Fix the findings of that one: farero runs fix ${continuedBy}. Or say what else to do: farero runs continue ${continuedBy} TEXT`,
  });
}
