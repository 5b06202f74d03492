import { FareroError } from '@farero/base';
import { makePlan, type PlanOptions } from '@farero/planner';
import { previewUnkept } from '@farero/runner';
import type { Plan } from '@farero/workflows';
import type { Context } from '../context.ts';

/** The plan that a start would pin. A change that is missing or not pushed gives only a warning, since people plan first. */
export async function previewPlan(context: Context, workflow: string, options: PlanOptions): Promise<Plan> {
  const { plan, resources, missingChange } = await makePlan(context.engine, { workflow }, options);
  const warnOfRefusal = ({ message, hint }: FareroError): void =>
    options.onWarning?.(`A start would be refused. ${message} ${hint}`);
  if (missingChange) warnOfRefusal(missingChange);
  if (plan.engine !== 'temporal')
    return {
      ...plan,
      unkept: await previewUnkept(context.engine.home, plan, { ...options, user: resources.user }),
    };
  try {
    await (await context.temporal?.())?.checkPlan(plan);
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    warnOfRefusal(error);
  }
  return plan;
}
