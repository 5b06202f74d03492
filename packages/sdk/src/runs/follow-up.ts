import { engineVersion, FareroError } from '@farero/base';
import { earlierRuns, requireRun, showRun, type RunRecords, type RunView } from '@farero/history';
import {
  checkLimits,
  gatherResources,
  inheritAccess,
  recastPlan,
  requireObjective,
  warnOfUnseenCost,
  workspaceToContinue,
} from '@farero/planner';
import { refuseDisabled } from '@farero/plugins';
import { providersWithoutChoice } from '@farero/providers';
import { sameModel } from '@farero/roles';
import { claimCheckout, refuseSecondFollowUp, takeOver } from '@farero/runner';
import {
  hasOwner,
  readState,
  readPlan,
  TaskRows,
  type Engine,
  type RunRow,
  type TaskRow,
} from '@farero/store';
import { hasWriter, roleOf, stands, type Plan, type Requirements } from '@farero/workflows';
import type { ContinueOptions } from '../api/runs.ts';
import type { Context } from '../context.ts';
import { refuseMirror } from './run-control.ts';
import { startRun } from './start.ts';

/** Starts a run that goes on from `id`. If that has not ended, it is cancelled once the new plan is known to work. */
export async function continueRun(
  context: Context,
  id: string,
  text: string,
  options: ContinueOptions,
): Promise<RunView> {
  const { engine } = context;
  refuseMirror(engine, id, 'continue');
  if (text.trim() === '') {
    throw new FareroError('usage', 'objective-needed', 'The follow-up has no objective.', {
      hint: `Say what to do next: farero runs continue ${id} TEXT`,
    });
  }
  refuseSecondFollowUp(engine.database, id);
  const row = requireRun(engine, id);
  const stored = readPlan(engine.database, row);
  const workspace = await workspaceToContinue(id, stored, options.onWarning ?? (() => undefined));
  const before = await recastPlan(engine, stored, options.models);
  for (const { name } of before.packages) refuseDisabled(engine, name);
  const continues = { run: id, origin: before.continues?.origin ?? id };
  const earlier = earlierRuns(engine.database, { continues });
  const withoutChoice = before === stored || stored.simulate ? [] : await providersWithoutChoice(engine);
  for (const run of earlier) requireIndependence(before, run, withoutChoice);

  const plan: Plan = {
    ...before,
    ...(await inheritAccess(engine, id, before, options)),
    continues,
    repeats: undefined,
    fixes: undefined,
    objective: await requireObjective({}, { objective: text }),
    workspace,
    limits: { ...row.limits, ...checkLimits(options.limits ?? {}) },
    requirements: remainingRequirements(engine, row, before, earlier),
    engineVersion,
  };
  const resources = await gatherResources(engine, plan);
  warnOfUnseenCost(plan, resources, options.limits, options.onWarning);

  // A cancel cannot be undone, so a busy checkout must refuse first. A run that is still owned is refused next.
  if (!hasOwner(engine.home, id)) claimCheckout(engine, plan)?.release();
  const request = { type: 'cancel', continued: true } as const;
  if ((await takeOver(engine, id, { request, onWarning: options.onWarning })) === undefined) {
    throw new FareroError('refused', 'run-owned', `Run ${id} is still running.`, {
      hint: `Add to it with: farero runs send ${id} TEXT. Or stop it first: farero runs pause ${id}`,
    });
  }
  if (!hasWriter(plan) && showRun(engine, id).findings.some(stands))
    options.onWarning?.(
      `No role of this run may change a file. To have findings fixed: farero runs fix ${id}`,
    );
  return startRun(context, { plan, resources }, options);
}

/** What the follow-up of `run` must meet. The reports and reviews of the `earlier` runs still count. */
function remainingRequirements(
  { database }: Engine,
  run: RunRow,
  plan: Plan,
  earlier: RunRecords[],
): Requirements {
  const { requirements, roles } = plan;
  const reported = earlier.flatMap(finishedTasks).map((task) => task.role);
  // Moving a run to another model does not excuse the members that a limit had stopped.
  const lackedModel = run.reason?.code === 'no-model' || run.reason?.code === 'quota';
  const stopped = lackedModel ? new TaskRows(database, run.id).live() : [];
  const owed = stopped.filter((task) => task.parent !== undefined).map((task) => task.role);
  return {
    ...requirements,
    roles: [...new Set([...requirements.roles.filter((role) => !reported.includes(role)), ...owed])],
    ...(reported.some((role) => role !== roles[0].selector) && { memberReported: true }),
    // A follow-up that changes no file needs no new review.
    reviewed: requirements.reviewLast && readState(database, run.id, plan).reviewed,
  };
}

function finishedTasks({ tasks }: RunRecords): TaskRow[] {
  return tasks.all().filter((task) => task.status === 'completed');
}

/** Earlier reports still count, so no role may move to a model that wrote one for its rival. */
function requireIndependence(plan: Plan, run: RunRecords, withoutChoice: string[]): void {
  for (const task of finishedTasks(run)) {
    const used = run.tasks.attempts(task.id).at(-1)?.model;
    const rival = roleOf(plan, task.role).independentFrom.find((selector) =>
      roleOf(plan, selector).models.some(
        ({ provider, model, maker }) =>
          used &&
          (sameModel(model, used.model) ||
            (provider === used.provider && withoutChoice.includes(provider)) ||
            (plan.independence === 'maker' && maker === used.maker)),
      ),
    );
    if (rival === undefined) continue;
    throw new FareroError(
      'refused',
      'not-independent',
      `${rival} must be independent of ${task.role}, which reported on ${used?.model ?? ''} in run ${run.id}.`,
      { hint: `Give ${rival} another model, or start a new run.` },
    );
  }
}
