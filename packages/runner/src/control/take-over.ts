import { FareroError } from '@farero/base';
import { requireRun, showRun, type RunView } from '@farero/history';
import { lockRun, readPlan, type Lock } from '@farero/store';
import type { Decision } from '@farero/workflows';
import type { DriveOptions, ResumeOptions } from '../api/options.ts';
import { Driver } from '../driving/driver.ts';
import { gatherKit, type Kit } from '../driving/kit.ts';
import { OwnedRun } from '../driving/owned-run.ts';
import type { Engine } from '../engine.ts';
import { checkLimits } from '../planning/limits.ts';
import { claimCheckout } from './checkout.ts';

const NO_KIT: Kit = { packages: [], providers: new Map() };

export interface Takeover {
  /** Whether agents will be started. Ending or pausing a run must work even if its providers are gone. */
  launches: boolean;
  /** The new owner's first decisions. */
  begin: (run: OwnedRun) => Decision[];
  options: DriveOptions;
}

export async function resumeRun(engine: Engine, id: string, options: ResumeOptions): Promise<RunView> {
  const limits = checkLimits(options.limits ?? {});
  const view = await takeOver(engine, id, {
    launches: true,
    begin: (run) => [run.commit({ type: 'resume', limits })],
    options,
  });
  if (view !== undefined) return view;
  throw new FareroError('refused', 'run-owned', `Run ${id} is being carried on by another process.`, {
    hint: `Wait for it: farero runs wait ${id}`,
  });
}

/** Drives a run that has no owner until it stops. Undefined if it has one. */
export async function takeOver(
  engine: Engine,
  id: string,
  { launches, begin, options }: Takeover,
): Promise<RunView | undefined> {
  const lock = lockRun(engine.home, id);
  if (lock === undefined) return undefined;
  let checkout: Lock | undefined;
  try {
    const row = requireRun(engine, id);
    if (row.endedAt === undefined) {
      const plan = readPlan(engine.database, row);
      const kit = launches ? await gatherKit(engine, plan) : NO_KIT;
      checkout = launches ? claimCheckout(engine.home, plan) : undefined;
      const run = OwnedRun.takeOver(engine.database, id, plan);
      const decisions = engine.database.write(() => begin(run));
      await new Driver(engine, run, kit, options).drive(decisions);
    }
    return showRun(engine, id);
  } finally {
    checkout?.release();
    lock.release();
  }
}
