import { existsSync } from 'node:fs';
import { engineVersion, FareroError } from '@farero/base';
import { requireRun, type RunView } from '@farero/history';
import {
  checkClones,
  checkLimits,
  findMissingChange,
  gatherResources,
  inheritAccess,
  recastPlan,
  requireSameFiles,
  warnOfUnseenCost,
} from '@farero/planner';
import { refuseDisabled } from '@farero/plugins';
import { inspectWorkspace, type InspectedWorkspace, type Workspace } from '@farero/sandbox';
import { findText, hashText, type Engine, type RunRow } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { RerunOptions } from '../api/runs.ts';
import type { Context } from '../context.ts';
import { refuseMirror } from './run-control.ts';
import { startRun } from './start.ts';

/** Starts a run with the plan of `id` and none of its conversations. That run is left as it is. */
export async function rerun(context: Context, id: string, options: RerunOptions): Promise<RunView> {
  const { engine } = context;
  refuseMirror(engine, id, 'rerun');
  const row = requireRun(engine, id);
  const before = readIntactPlan(engine, row);
  if (before.continues) {
    const { run, origin } = before.continues;
    const message = `Run ${id} follows up ${run}, and its objective depends on that conversation.`;
    throw new FareroError('refused', 'rerun-of-follow-up', message, {
      hint: `Repeat the first run, then continue the new one: farero runs rerun ${origin}`,
    });
  }
  for (const { name } of before.packages) refuseDisabled(engine, name);
  const recast = await recastPlan(engine, before, options.models);
  const warn = options.onWarning ?? (() => undefined);
  const { workspace, missingBase } = await inspectAgain(id, before.workspace, warn);
  const plan: Plan = {
    ...recast,
    ...(await inheritAccess(engine, id, recast, options)),
    repeats: id,
    limits: { ...row.limits, ...checkLimits(options.limits ?? {}) },
    workspace,
    engineVersion,
  };
  checkClones(plan);
  const missingChange = await findMissingChange(plan, missingBase);
  if (missingChange) throw missingChange;
  const resources = await gatherResources(engine, plan);
  warnOfUnseenCost(plan, resources, options.limits, options.onWarning);
  return startRun(context, { plan, resources }, options);
}

/** Refuses a plan that was edited, since the new run would store it with a valid digest. */
function readIntactPlan({ database }: Engine, { id, plan }: RunRow): Plan {
  const text = findText(database, id, plan);
  if (text !== undefined && hashText(text).ref.digest === plan) return JSON.parse(text) as Plan;
  throw new FareroError('refused', 'plan-damaged', `The plan of run ${id} does not match its digest.`, {
    hint: `Start a new run. See what else has changed: farero runs verify ${id}`,
  });
}

async function inspectAgain(
  id: string,
  before: Workspace,
  warn: (text: string) => void,
): Promise<InspectedWorkspace> {
  if (before.head !== undefined) return { workspace: await requireSameFiles(id, before), warnings: [] };
  const { path } = before;
  if (!existsSync(path)) {
    throw new FareroError('refused', 'no-workspace', `Run ${id} worked in ${path}, which is gone.`, {
      hint: 'Put a checkout there, or start a new run in another folder.',
    });
  }
  const inspected = await inspectWorkspace(path, { earlier: before });
  const { workspace, warnings } = inspected;
  warnings.forEach((warning) => warn(warning));
  const short = (commit: string | undefined): string => commit?.slice(0, 12) ?? 'no commit';
  if (workspace.commit !== before.commit)
    warn(`Run ${id} started at ${short(before.commit)}, and ${path} is now at ${short(workspace.commit)}.`);
  else if (workspace.mergeBase !== before.mergeBase)
    warn(
      `The merge base of run ${id} was ${short(before.mergeBase)}, and is now ${short(workspace.mergeBase)}.`,
    );
  return inspected;
}
