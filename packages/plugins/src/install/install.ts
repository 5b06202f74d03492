import { FareroError } from '@farero/base';
import {
  activateRevision,
  findInstallation,
  holdReplaced,
  listInstallations,
  loadSettings,
  type Installation,
  type Settings,
} from '@farero/store';
import { changedMeanwhile, approveAndStore } from './approve.ts';
import type { PluginContext } from '../context.ts';
import { approveFrom } from '../data/data-owner.ts';
import { unknownPackage } from '../revisions/current.ts';
import type { Approval, Installed, InstallOptions, UpdateOptions } from './install-options.ts';
import { installPin, updatePin } from './install-pin.ts';
import { openRevision } from '../revisions/open-revision.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { pinOf } from '../pins/pins.ts';
import { alreadyInstalled, checkReplacement } from './replacement.ts';
import { withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { sweepRevisions } from '../revisions/sweep.ts';

export function installPackage(
  context: PluginContext,
  source: string,
  options: InstallOptions,
): Promise<Installed> {
  if (options.project) return installPin(context, source, options);
  return withSnapshot(context, source, options, async (snapshot) => {
    const { staged } = snapshot;
    const current = findInstallation(context.database, staged.name);
    if (current !== undefined && current.digest !== staged.digest) throw alreadyInstalled(staged, false);
    return install(context, snapshot, current, options);
  });
}

export async function updatePackage(
  context: PluginContext,
  name: string,
  options: UpdateOptions,
): Promise<Installed> {
  if (options.project) return updatePin(context, name, options);
  const { current, settings } = await requireInstallation(context, name);
  return withSnapshot(context, options.source ?? current.source, options, async (snapshot) => {
    await checkReplacement(context, current, snapshot.staged, settings, options.check);
    return install(context, snapshot, current, options);
  });
}

/** Swaps the current revision and the one before it. That was approved once, so nobody is asked. */
export async function rollBackPackage(
  context: PluginContext,
  name: string,
  check?: UpdateOptions['check'],
): Promise<Installation> {
  const { current, settings } = await requireInstallation(context, name);
  if (current.previous === undefined) {
    throw new FareroError('refused', 'no-previous-revision', `${name} has had no other revision.`, {
      hint: `Name the one that you want: farero plugins update ${name} --source SOURCE`,
    });
  }
  const next = { ...(await openRevision(context, current.previous.digest)), ...current.previous };
  await checkReplacement(context, current, next, settings, check);
  return activate(context, next, current).installation;
}

/** With the settings that it runs with: those of a project that pins the package are for the pin. */
async function requireInstallation(
  { home, cwd, database }: PluginContext,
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
  context: PluginContext,
  snapshot: Snapshot,
  current: Installation | undefined,
  { approve }: Approval,
): Promise<Installed> {
  const review = await approveAndStore(context, snapshot, current?.digest, approve, snapshot.staged.source);
  const { installation, changed } = activate(context, snapshot.staged, current, snapshot.pinnedSource);
  await sweepRevisions(context);
  return { ...installation, changed, review };
}

function activate(
  { database }: PluginContext,
  next: PinnedPackage,
  current: Installation | undefined,
  pinnedSource?: string,
): { installation: Installation; changed: boolean } {
  const { name, digest } = next;
  return database.write(() => {
    const latest = findInstallation(database, name)?.digest;
    if ((latest !== current?.digest && latest !== digest) || !approveFrom(database, next, pinnedSource))
      throw changedMeanwhile(name);
    if (latest !== undefined) holdReplaced(database, latest);
    return { installation: activateRevision(database, next), changed: latest !== digest };
  });
}
