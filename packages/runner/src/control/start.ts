import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { messageOf } from '@farero/base';
import { showRun, type RunView } from '@farero/history';
import { lockRun, runFolder, type Lock } from '@farero/store';
import type { Decision } from '@farero/workflows';
import type { StartOptions } from '../api/options.ts';
import { recordBaseline } from '../driving/changes.ts';
import { Driver } from '../driving/driver.ts';
import { OwnedRun } from '../driving/owned-run.ts';
import type { Engine } from '../engine.ts';
import { makePlan, type Planned } from '../planning/make-plan.ts';
import { requireObjective } from '../planning/objective.ts';
import type { Target } from '../planning/templates.ts';
import { claimCheckout } from './checkout.ts';

export async function startWorkflow(engine: Engine, target: Target, options: StartOptions): Promise<RunView> {
  const { plan, kit } = await makePlan(engine, target, options);
  const objective = await requireObjective(plan.template.objective, options);
  return startRun(engine, { plan: { ...plan, objective }, kit }, options);
}

export async function startRun(engine: Engine, planned: Planned, options: StartOptions): Promise<RunView> {
  const id = randomBytes(6).toString('hex');
  const locks: (Lock | undefined)[] = [];
  try {
    locks.push(claimCheckout(engine.home, planned.plan));
    // Before the run exists, so that no reader ever finds it without an owner.
    locks.push(lockRun(engine.home, id));
    const [run, first] = await create(engine, id, planned, options);
    await new Driver(engine, run, planned.kit, options).drive(first);
    return showRun(engine, id);
  } finally {
    for (const lock of locks) lock?.release();
  }
}

async function create(
  engine: Engine,
  id: string,
  { plan }: Planned,
  options: StartOptions,
): Promise<[OwnedRun, Decision]> {
  await recordBaseline(engine.home, id, plan).catch((error: unknown) => {
    options.onWarning?.(`The summary will not list changed files. ${messageOf(error)}`);
  });
  try {
    return OwnedRun.create(engine.database, id, plan);
  } catch (error) {
    await rm(runFolder(engine.home, id), { recursive: true, force: true });
    throw error;
  }
}
