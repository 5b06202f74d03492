import { rm } from 'node:fs/promises';
import { FareroError } from '@farero/base';
import { requireRun, showRun, type RunView } from '@farero/history';
import { withheldKeyWarnings } from '@farero/plugins';
import {
  createHome,
  findFollowUp,
  lockRun,
  pinRevisions,
  readRun,
  runFolder,
  type Database,
  type Lock,
} from '@farero/store';
import type { Decision } from '@farero/workflows';
import type { DriveOptions, StartOptions } from '../api/options.ts';
import { keepCheckout } from '../checkout/record.ts';
import { Driver } from '../driving/driver.ts';
import { isFrozen, openFrozen } from '../driving/frozen-workspace.ts';
import { maskerFor } from '../driving/known-secrets.ts';
import { OwnedRun } from '../driving/owned-run.ts';
import { WriterClone } from '../driving/writer-clone.ts';
import type { Engine } from '../engine.ts';
import { newRunId } from '../operations/ids.ts';
import { makePlan, type Planned } from '../planning/make-plan.ts';
import { requireObjective } from '../planning/objective.ts';
import type { Target } from '../planning/templates.ts';
import { claimCheckout } from './checkout.ts';
import { detach } from './detach.ts';
import { startRemote } from './remote.ts';

export async function startWorkflow(engine: Engine, target: Target, options: StartOptions): Promise<RunView> {
  const { plan, kit } = await makePlan(engine, target, options);
  const objective = await requireObjective(plan.template.objective, options);
  return startRun(engine, { plan: { ...plan, objective }, kit }, options);
}

export async function startRun(engine: Engine, planned: Planned, options: DriveOptions): Promise<RunView> {
  const id = newRunId(engine);
  const { kit } = planned;
  const plan = { ...planned.plan, objective: maskerFor(engine, kit).mask(planned.plan.objective) };
  if (plan.engine === 'temporal') return startRemote(engine, id, plan, options);
  for (const { pinned } of kit.packages)
    for (const warning of withheldKeyWarnings(engine, pinned)) options.onWarning?.(warning);
  if (!options.detach) return ownNewRun(engine, id, { plan, kit }, options);
  createHome(engine.home);
  await detach(engine, { home: engine.home.folder, run: id, plan }).catch((error: unknown) => {
    // If the owner died after all, the store has the last word.
    if (readRun(engine.database, id) === undefined) throw error;
  });
  return showRun(engine, id);
}

/** Creates the run, and drives it until it stops. */
export async function ownNewRun(
  engine: Engine,
  id: string,
  { plan, kit }: Planned,
  options: DriveOptions,
): Promise<RunView> {
  const checkout = claimCheckout(engine, plan);
  let lock: Lock | undefined;
  let driver: Driver | undefined;
  try {
    // Before the run exists, so that no reader ever finds it without an owner.
    lock = lockRun(engine.home, id);
    // The detached owner of an operation that is being repeated may have got here first.
    if (readRun(engine.database, id) !== undefined) return showRun(engine, id);
    if (lock === undefined) {
      throw new FareroError('uncertain', 'run-owned', `Another process is starting run ${id}.`, {
        hint: `Wait for it: farero runs wait ${id}`,
      });
    }
    const [run, first] = await create(engine, id, { plan, kit }, options);
    driver = new Driver(engine, run, kit, options);
    await driver.drive(first);
    return showRun(engine, id);
  } finally {
    checkout?.release();
    lock?.release();
    await driver?.notifier.finish();
  }
}

async function create(
  { home, database }: Engine,
  id: string,
  { plan, kit }: Planned,
  options: DriveOptions,
): Promise<[OwnedRun, Decision]> {
  try {
    const unkept = await keepCheckout(home, id, plan, { user: kit.user, onWarning: options.onWarning });
    // Now, since the person may go on editing the checkout as soon as the run has started.
    if (plan.worktree) await WriterClone.ofRun(home, id, plan).make(plan.workspace);
    if (isFrozen(plan) && (await openFrozen(home, id, plan, kit.user)) === undefined) {
      options.onWarning?.(
        `${plan.workspace.path} is no repository and is too large to copy, so the run will see later changes to it.`,
      );
    }
    return database.write(() => {
      if (plan.continues) {
        // It may have been pruned since it was read. From this transaction on, it cannot be.
        requireRun({ home, database }, plan.continues.run);
        refuseSecondFollowUp(database, plan.continues.run);
      }
      const created = OwnedRun.create(database, id, { ...plan, unkept }, options.mayWait);
      pinRevisions(database, id, plan);
      return created;
    });
  } catch (error) {
    await rm(runFolder(home, id), { recursive: true, force: true });
    throw error;
  }
}

/** Two runs cannot share one conversation. */
export function refuseSecondFollowUp(database: Database, id: string): void {
  const next = findFollowUp(database, id);
  if (next === undefined) return;
  throw new FareroError('refused', 'already-continued', `Run ${id} has been continued already, by ${next}.`, {
    hint: `Go on from that one: farero runs continue ${next} TEXT`,
  });
}
