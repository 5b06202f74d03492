import { requireRun } from '@farero/history';
import { RemoteCheckout } from '@farero/sandbox';
import { lockRun, readPlan, runFolder, TaskRows } from '@farero/store';
import { historyGone, Mirror } from '../mirror/mirror.ts';
import type { LeaseId } from '../protocol.ts';
import { fetchPackages } from './fetch-packages.ts';
import { requireResources } from './requirements.ts';
import { HostedRun } from './hosted-run.ts';
import { WorkflowChannel } from './channel.ts';
import { MirroredRun } from './mirrored-run.ts';
import { checkoutIn, clearCutLease, clearLease, holdsUnsaved, setUnsavedAside } from './run-folder.ts';
import { branchPusher } from './branch-pusher.ts';
import type { WorkerContext } from './context.ts';

/** Restores the run from its history and its branch, and hosts it until the lease ends. */
export async function serveLease(
  worker: WorkerContext,
  lease: LeaseId,
  onHost: (host: HostedRun) => void,
): Promise<void> {
  const { engine, server } = worker;
  const { home, database } = engine;
  const { run: id } = lease;
  // The id is checked because it becomes part of paths and branch names.
  const mirror = /^\w+$/.test(id) ? await Mirror.open(server, database, id) : undefined;
  if (mirror === undefined) throw historyGone(id);
  await mirror.catchUp();
  const pinned = readPlan(database, requireRun(engine, id));
  const resources = await requireResources(engine, pinned);

  const folder = runFolder(home, id);
  const left = await setUnsavedAside(folder, lease.stint, new TaskRows(database, id).all());
  await clearCutLease(folder);
  const checkout = await RemoteCheckout.open(pinned.workspace, checkoutIn(folder), `farero/${id}`);
  // The plan holds that commit's rules, but not its skills.
  if (pinned.rules?.commit) await checkout.tryFetch(pinned.rules.commit);
  const packages = await fetchPackages(engine, id, pinned, checkout.root);
  const plan = { ...pinned, workspace: await checkout.catchUp(), continues: undefined };

  const run = new MirroredRun(database, id, plan);
  const channel = new WorkflowChannel(server, mirror, lease);
  const pusher = branchPusher(checkout, () => requireLease(worker, lease), left);
  const host = new HostedRun(worker, run, { ...resources, packages }, channel, pusher);
  onHost(host);
  worker.note(`Run ${id} is here: ${plan.workflow}`);
  // The lock tells readers on this machine that the calls in the run's transcripts are still running.
  const lock = lockRun(home, id);
  await host.serve(left).finally(() => lock?.release());
  const isAllPushed = !channel.isLeaseOver && !run.tasks.all().some((task) => holdsUnsaved(folder, task));
  if (isAllPushed) await clearLease(folder, { hasEnded: run.state.ending !== undefined });
  await host.notifier.finish();
  worker.note(`Run ${id} has left, ${run.state.phase}.`);
}

/** Asks the server, since a worker that was frozen or cut off may not know that the run has moved. */
async function requireLease({ server, engine }: WorkerContext, { run, stint }: LeaseId): Promise<void> {
  const mirror = await Mirror.open(server, engine.database, run);
  await mirror?.catchUp();
  if (mirror?.hasLeaseEnded(stint) !== false)
    throw new Error('It was taken from this worker, so nothing is pushed.');
}
