import { FareroError } from '@farero/base';
import {
  activateRevision,
  findInstallation,
  holdReplacedRevision,
  listInstallations,
  loadSettings,
  type Engine,
  type Installation,
  type Settings,
} from '@farero/store';
import { approveFrom } from '../data/data-owner.ts';
import { pinOf } from '../pins/pins.ts';
import { unknownPackage } from '../revisions/current.ts';
import { openRevision } from '../revisions/open-revision.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { sweepRevisions } from '../revisions/sweep.ts';
import { withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { approveAndStore, changedMeanwhile } from './approve.ts';
import type { Approval, Installed, InstallOptions, UpdateOptions } from './install-options.ts';
import { installPin, updatePin } from './install-pin.ts';
import { alreadyInstalled, checkReplacement } from './replacement.ts';

export function installPackage(engine: Engine, source: string, options: InstallOptions): Promise<Installed> {
  if (options.project) return installPin(engine, source, options);
  return withSnapshot(engine, source, options, async (snapshot) => {
    const { staged } = snapshot;
    const current = findInstallation(engine.database, staged.name);
    if (current !== undefined && current.digest !== staged.digest) throw alreadyInstalled(staged, false);
    return install(engine, snapshot, current, options);
  });
}

export async function updatePackage(
  engine: Engine,
  name: string,
  options: UpdateOptions,
): Promise<Installed> {
  if (options.project) return updatePin(engine, name, options);
  const { current, settings } = await requireInstallation(engine, name);
  return withSnapshot(engine, options.source ?? current.source, options, async (snapshot) => {
    await checkReplacement(engine, current, snapshot.staged, settings, options.check);
    return install(engine, snapshot, current, options);
  });
}

/** Swaps the current revision and the previous one, which was approved before and so needs no review. */
export async function rollBackPackage(
  engine: Engine,
  name: string,
  check?: UpdateOptions['check'],
): Promise<Installation> {
  const { current, settings } = await requireInstallation(engine, name);
  if (current.previous === undefined) {
    throw new FareroError('refused', 'no-previous-revision', `${name} has had no other revision.`, {
      hint: `Name the one that you want: farero plugins update ${name} --source SOURCE`,
    });
  }
  const next = { ...(await openRevision(engine, current.previous.digest)), ...current.previous };
  await checkReplacement(engine, current, next, settings, check);
  return activate(engine, next, current).installation;
}

/** Also returns the installation's settings. If the project pins the package, its settings apply only to the pin. */
async function requireInstallation(
  { home, cwd, database }: Engine,
  name: string,
): Promise<{ current: Installation; settings: Settings }> {
  const settings = await loadSettings(home, cwd);
  const isPinned = pinOf(settings, name) !== undefined;
  const current = findInstallation(database, name);
  if (current) return { current, settings: isPinned ? { user: settings.user, project: {} } : settings };
  if (!isPinned) throw unknownPackage(name, listInstallations(database));
  throw new FareroError(
    'usage',
    'only-pinned',
    `${name} is pinned by this project, and not installed outside it.`,
    {
      hint: `Move the pin: farero plugins update ${name} --project. To go back, restore farero.json and run: farero plugins sync`,
    },
  );
}

async function install(
  engine: Engine,
  snapshot: Snapshot,
  current: Installation | undefined,
  { approve }: Approval,
): Promise<Installed> {
  const review = await approveAndStore(engine, snapshot, current?.digest, approve, snapshot.staged.source);
  const { installation, changed } = activate(engine, snapshot.staged, current, snapshot.pinnedSource);
  await sweepRevisions(engine);
  return { ...installation, changed, review };
}

function activate(
  { database }: Engine,
  next: PinnedPackage,
  current: Installation | undefined,
  pinnedSource?: string,
): { installation: Installation; changed: boolean } {
  const { name, digest } = next;
  return database.write(() => {
    const latest = findInstallation(database, name)?.digest;
    if ((latest !== current?.digest && latest !== digest) || !approveFrom(database, next, pinnedSource))
      throw changedMeanwhile(name);
    if (latest !== undefined) holdReplacedRevision(database, latest);
    return { installation: activateRevision(database, next), changed: latest !== digest };
  });
}
