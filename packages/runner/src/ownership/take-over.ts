import { FareroError } from '@farero/base';
import { recordOf, requireRun, showRun, type RunView } from '@farero/history';
import { emptyResources, gatherResources, requireWorkspaceToResume, warnOfUnseenCost } from '@farero/planner';
import { endCutRound, endRound } from '@farero/sandbox';
import {
  lockRun,
  readOpenRequests,
  readPlan,
  saveReply,
  type Engine,
  type Lock,
  type Request,
} from '@farero/store';
import type { Decision } from '@farero/workflows';
import type { ResumeOptions } from '../host/drive-options.ts';
import { SYSTEM_ADAPTERS } from '../host/host.ts';
import { warnOfDisarmed } from '../workspace/changes.ts';
import { keepCheckout } from '../workspace/keep-checkout.ts';
import { sweepStarts } from './abandoned-starts.ts';
import { claimCheckout } from './checkout-lock.ts';
import { detach } from './detach.ts';
import { LocalHost } from './local-host.ts';
import { OwnedRun } from './owned-run.ts';
import { refusalOf } from './refusal.ts';
import { inputOf } from './steering-inbox.ts';

export interface Takeover extends ResumeOptions {
  /** What the person wants done, if it is more than carrying on. */
  request?: Request;
}

export async function resumeLocalRun(engine: Engine, id: string, options: ResumeOptions): Promise<RunView> {
  const view = await takeOver(engine, id, options);
  if (view !== undefined) return view;
  throw new FareroError('refused', 'run-owned', `Run ${id} is being carried on by another process.`, {
    hint: `Wait for it: farero runs wait ${id}`,
  });
}

/** Becomes the owner of a run, and drives it until it stops. Gives undefined if the run has another owner. */
export async function takeOver(
  engine: Engine,
  id: string,
  takeover: Takeover,
  adapters = SYSTEM_ADAPTERS,
): Promise<RunView | undefined> {
  if (takeover.detach) {
    const { limits, allowHosts, request } = takeover;
    const taken = await detach(
      engine,
      { home: engine.home.folder, run: id, limits, allowHosts, request },
      takeover.onWarning,
    );
    return taken ? showRun(engine, id) : undefined;
  }
  await sweepStarts(engine);
  const lock = lockRun(engine.home, id);
  if (lock === undefined) return undefined;
  let checkout: Lock | undefined;
  let host: LocalHost | undefined;
  try {
    const row = requireRun(engine, id);
    if (row.endedAt === undefined) {
      const plan = readPlan(engine.database, row);
      // Ending or pausing a run must work even if its providers or its workspace are gone.
      const launches = takeover.request?.type !== 'pause' && takeover.request?.type !== 'cancel';
      if (launches) await requireWorkspaceToResume(id, plan);
      const resources = launches ? await gatherResources(engine, plan) : emptyResources(plan);
      warnOfUnseenCost(plan, resources, takeover.limits ?? {}, takeover.onWarning);
      checkout = launches ? claimCheckout(engine, plan, id) : undefined;
      const record = recordOf(engine.home, id, plan);
      // After a failure, keeping the checkout tries again and reports it.
      warnOfDisarmed(await endCutRound(record).catch(() => []), takeover.onWarning);
      if (launches)
        await keepCheckout(engine.home, id, plan, { user: resources.user, onWarning: takeover.onWarning });
      const run = OwnedRun.takeOver(engine.database, id, plan, adapters.clock);
      let first: Decision;
      try {
        first = resume(run, takeover);
      } catch (error) {
        // No writer will start, and what the person does next must not count as a writer's.
        if (launches) await endRound(record);
        throw error;
      }
      host = new LocalHost({ engine, run, resources, options: takeover, adapters });
      await host.drive(first);
    }
    return showRun(engine, id);
  } finally {
    checkout?.release();
    lock.release();
    await host?.notifier.finish();
  }
}

/** The messages that were left for the run, and the request, are decided before any turn begins. */
function resume(run: OwnedRun, { limits, allowHosts, mayWait = false, request }: Takeover): Decision {
  const left = readOpenRequests(run.database, run.id).filter((other) => other.request.type === 'send');
  const inputs = [...left.map((other) => other.request), ...(request ? [request] : [])].map(inputOf);
  const first = inputs.map(([input]) => input);
  const decision = run.decide(
    { type: 'resume', limits, allowHosts, mayWait, first },
    inputs.flatMap(([, texts]) => texts),
  );
  const { reply, state } = decision;
  // If an owner died while ending the run, all that is left is to finish that.
  if (reply.refusal && state.phase !== 'ending') throw refusalOf(run.id, reply.refusal);
  run.store(() => {
    for (const { number } of left) saveReply(run.database, number, {});
  });
  return decision;
}
