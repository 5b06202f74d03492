import { FareroError } from '@farero/base';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from '../api/options.ts';
import { previewUnkept } from '../checkout/record.ts';
import type { Engine } from '../engine.ts';
import { makePlan } from './make-plan.ts';

/** The plan that a start would pin. Work that is yet to be pushed only warns, since people plan before they push. */
export async function previewPlan(engine: Engine, workflow: string, options: PlanOptions): Promise<Plan> {
  const { plan, kit } = await makePlan(engine, { workflow }, options);
  if (plan.engine !== 'temporal')
    return { ...plan, unkept: await previewUnkept(engine.home, plan, { ...options, user: kit.user }) };
  try {
    await (await engine.temporal)?.vet(plan);
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    options.onWarning?.(`A start would be refused. ${error.message} ${error.hint}`);
  }
  return plan;
}
