import { rm } from 'node:fs/promises';
import { FareroError } from '@farero/base';
import { requireRun, runCloneSite, showRun, type RunView } from '@farero/history';
import type { Planned } from '@farero/planner';
import { withheldKeyWarnings } from '@farero/plugins';
import { keepCommits, releaseCommits, topOf } from '@farero/sandbox';
import {
  createHome,
  findFollowUp,
  pinRevisions,
  readRun,
  runFolder,
  type Database,
  type Engine,
  type Lock,
} from '@farero/store';
import type { Decision, Plan } from '@farero/workflows';
import type { Clock } from '../host/clock.ts';
import type { DriveOptions } from '../host/drive-options.ts';
import { SYSTEM_ADAPTERS } from '../host/host.ts';
import { isFrozen, openFrozen } from '../workspace/frozen-workspace.ts';
import { keepCheckout } from '../workspace/keep-checkout.ts';
import { openGuidance } from '../workspace/repository-guidance.ts';
import { WriterClone } from '../workspace/writer-clone.ts';
import { forgetStart, lockNewRun, sweepStarts } from './abandoned-starts.ts';
import { claimCheckout } from './checkout-lock.ts';
import { detach } from './detach.ts';
import { LocalHost } from './local-host.ts';
import { OwnedRun } from './owned-run.ts';

/** Starts a run on this machine, owned by this process or, with `detach`, by a new one. */
export async function startLocalRun(
  engine: Engine,
  id: string,
  { plan, resources }: Planned,
  options: DriveOptions,
): Promise<RunView> {
  for (const { pinned } of resources.packages)
    for (const warning of withheldKeyWarnings(engine, pinned)) options.onWarning?.(warning);
  if (!options.detach) return ownNewRun(engine, id, { plan, resources }, options);
  createHome(engine.home);
  await detach(engine, { home: engine.home.folder, run: id, plan }, options.onWarning).catch(
    (error: unknown) => {
      // The owner may have died after it stored the run, and the run has then started.
      if (readRun(engine.database, id) === undefined) throw error;
    },
  );
  return showRun(engine, id);
}

/** Creates the run, and drives it until it stops. */
export async function ownNewRun(
  engine: Engine,
  id: string,
  { plan, resources }: Planned,
  options: DriveOptions,
  adapters = SYSTEM_ADAPTERS,
): Promise<RunView> {
  await sweepStarts(engine);
  const checkout = claimCheckout(engine, plan);
  let lock: Lock | undefined;
  let host: LocalHost | undefined;
  try {
    // The lock is taken before the run is stored, so that no reader finds a new run without an owner.
    lock = lockNewRun(engine, id, namedCommits(plan).length > 0 ? topOf(plan.workspace) : undefined);
    // The detached owner of an operation that is being repeated may have got here first.
    if (readRun(engine.database, id) !== undefined) {
      forgetStart(engine.home, id);
      return showRun(engine, id);
    }
    if (lock === undefined) {
      throw new FareroError('uncertain', 'run-owned', `Another process is starting run ${id}.`, {
        hint: `Wait for it: farero runs wait ${id}`,
      });
    }
    const [run, first] = await create(engine, id, { plan, resources }, options, adapters.clock);
    forgetStart(engine.home, id);
    host = new LocalHost({ engine, run, resources, options, adapters });
    await host.drive(first);
    return showRun(engine, id);
  } finally {
    checkout?.release();
    lock?.release();
    await host?.notifier.finish();
  }
}

async function create(
  { home, database }: Engine,
  id: string,
  { plan, resources }: Planned,
  options: DriveOptions,
  clock: Clock,
): Promise<[OwnedRun, Decision]> {
  const [top, commits] = [topOf(plan.workspace), namedCommits(plan)];
  try {
    if (commits.length > 0) await keepCommits(top, id, commits);
    const unkept = await keepCheckout(home, id, plan, { user: resources.user, onWarning: options.onWarning });
    // The copies are made now, since the person may edit the checkout as soon as the run has started.
    await openGuidance(home, id, plan, options.onWarning);
    if (plan.worktree) await new WriterClone(home, plan, runCloneSite(home, id, plan)).make(plan.workspace);
    if (isFrozen(plan) && (await openFrozen(home, id, plan, resources.user)) === undefined) {
      options.onWarning?.(
        `${plan.workspace.path} is no repository and is too large to copy, so the run will see later changes to it.`,
      );
    }
    return database.write(() => {
      if (plan.continues) {
        // The earlier run may have been pruned since it was read. After this transaction, the follow-up protects it.
        requireRun({ home, database }, plan.continues.run);
        refuseSecondFollowUp(database, plan.continues.run);
      }
      const created = OwnedRun.create(database, id, { ...plan, unkept }, clock, options.mayWait);
      pinRevisions(database, id, plan);
      return created;
    });
  } catch (error) {
    await rm(runFolder(home, id), { recursive: true, force: true });
    forgetStart(home, id);
    // The first error is the one to report.
    if (commits.length > 0) await releaseCommits(top, [id]).catch(() => undefined);
    throw error;
  }
}

/** The commits of a `--head` or `--pr` run that may be on no branch. A pull request's base is named by its id. */
function namedCommits({ workspace: { head, commit, base }, rules }: Plan): string[] {
  return head === undefined
    ? []
    : [commit, base, rules?.commit].flatMap((name) => name?.match(/^[\da-f]{40,}$/) ?? []);
}

/** Two runs cannot share one conversation. */
export function refuseSecondFollowUp(database: Database, id: string): void {
  const next = findFollowUp(database, id);
  if (next === undefined) return;
  throw new FareroError('refused', 'already-continued', `Run ${id} has been continued already, by ${next}.`, {
    hint: `Go on from that one: farero runs continue ${next} TEXT`,
  });
}
