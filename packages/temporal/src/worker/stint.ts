import { requireRun } from '@farero/history';
import { RemoteCheckout } from '@farero/sandbox';
import { loadSettings, readPlan, runFolder, TaskRows } from '@farero/store';
import { expired, Mirror } from '../mirror/mirror.ts';
import type { StintName } from '../protocol.ts';
import { fetchPackages } from './fetch-packages.ts';
import { asUnfit, requireFitness } from './fitness.ts';
import { HostedRun } from './hosted-run.ts';
import { Link } from './link.ts';
import { MirroredRun } from './mirrored-run.ts';
import { checkoutIn, clearCutStint, clearStint, holdsUnsaved, setUnsavedAside } from './run-folder.ts';
import { BranchShipper } from './shipper.ts';
import type { Site } from './site.ts';

/** Builds the run up from its history and its branch, and hosts it until the stint is over. */
export async function serveStint(
  site: Site,
  name: StintName,
  onHost: (host: HostedRun) => void,
): Promise<void> {
  const { engine, server } = site;
  const { home, database } = engine;
  const { run: id } = name;
  // It becomes part of paths and branch names.
  const mirror = /^\w+$/.test(id) ? await Mirror.open(server, database, id) : undefined;
  if (mirror === undefined) throw expired(id);
  await mirror.catchUp();
  const pinned = readPlan(database, requireRun(engine, id));
  const settings = await loadSettings(home, home.folder).catch(asUnfit);
  const resources = await requireFitness(engine, settings, pinned);

  const folder = runFolder(home, id);
  const left = await setUnsavedAside(folder, name.stint, new TaskRows(database, id).all());
  await clearCutStint(folder);
  const checkout = await RemoteCheckout.open(pinned.workspace, checkoutIn(folder), `farero/${id}`);
  const packages = await fetchPackages(engine, id, pinned, checkout.root);
  const plan = {
    ...pinned,
    workspace: await checkout.catchUp(),
    continues: undefined,
  };

  const run = new MirroredRun(database, id, plan);
  const link = new Link(server, mirror, name);
  const shipper = new BranchShipper(checkout, () => requireLease(site, name), left);
  const host = new HostedRun(site, run, { ...resources, packages }, link, shipper);
  onHost(host);
  site.note(`Run ${id} is here: ${plan.workflow}`);
  await host.serve(left);
  const isAllPushed = !link.isSuperseded && !run.tasks.all().some((task) => holdsUnsaved(folder, task));
  if (isAllPushed) await clearStint(folder, { hasEnded: run.state.ending !== undefined });
  await host.notifier.finish();
  site.note(`Run ${id} has left, ${run.state.phase}.`);
}

/** Asks the server anew: a worker that was frozen or cut off may not have heard that the run has moved. */
async function requireLease({ server, engine }: Site, { run, stint }: StintName): Promise<void> {
  const mirror = await Mirror.open(server, engine.database, run);
  await mirror?.catchUp();
  if (mirror?.isPast(stint) !== false)
    throw new Error('It was taken from this worker, so nothing is pushed.');
}
