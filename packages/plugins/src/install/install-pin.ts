import path from 'node:path';
import {
  editSettings,
  findInstallation,
  holdReplaced,
  loadSettings,
  settingsFileFor,
  type SettingsEdit,
} from '@farero/store';
import { approvePinned, changedMeanwhile, approveAndStore } from './approve.ts';
import type { PluginContext } from '../context.ts';
import { requireCurrentPackage } from '../revisions/current.ts';
import type { Approval, Installed, InstallOptions, UpdateOptions } from './install-options.ts';
import { fromPinSource, toPinSource } from '../pins/pin-source.ts';
import { pinOf, requirePin, type Pin } from '../pins/pins.ts';
import { alreadyInstalled, checkReplacement } from './replacement.ts';
import { withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { sweepRevisions } from '../revisions/sweep.ts';

export async function installPin(
  context: PluginContext,
  source: string,
  options: InstallOptions,
): Promise<Installed> {
  const settings = await loadSettings(context.home, context.cwd);
  return withSnapshot(context, source, options, async (snapshot) => {
    const { staged } = snapshot;
    const current = pinOf(settings, staged.name);
    if (current !== undefined && current.digest !== staged.digest) throw alreadyInstalled(staged, true);
    // Only an update moves a pin. The commit that it has gives these same files.
    const skillSourceCommit =
      staged.skillSourceCommit && (current?.skillSourceCommit ?? staged.skillSourceCommit);
    return savePin(context, { ...snapshot, staged: { ...staged, skillSourceCommit } }, current, options);
  });
}

export async function updatePin(
  context: PluginContext,
  name: string,
  options: UpdateOptions,
): Promise<Installed> {
  const { home, cwd } = context;
  const settings = await loadSettings(home, cwd);
  const current = requirePin(settings, name);
  const file = await settingsFileFor(home, cwd, 'project');
  const source = options.source ?? (await fromPinSource(context, file, current.source));
  const from = {
    home,
    database: context.database,
    cwd: options.source === undefined ? path.dirname(file) : cwd,
  };
  return withSnapshot(from, source, options, async (snapshot) => {
    await checkReplacement(
      context,
      { name, digest: current.digest },
      snapshot.staged,
      settings,
      options.check,
    );
    return savePin(context, snapshot, current, options);
  });
}

async function savePin(
  context: PluginContext,
  snapshot: Snapshot,
  current: Pin | undefined,
  { approve }: Approval,
): Promise<Installed> {
  const { home, cwd, database } = context;
  const { name, digest, skillSourceCommit } = snapshot.staged;
  const file = await settingsFileFor(home, cwd, 'project');
  const pin: Pin = { source: await toPinSource(context, file, snapshot), digest, skillSourceCommit };
  const before = current ?? findInstallation(database, name);
  const review = await approveAndStore(context, snapshot, before?.digest, approve);

  // Key by key, so that comments inside the pin stay.
  const edits = Object.entries(pin).map(([key, value]): SettingsEdit => ({
    path: ['plugins', name, key],
    value,
  }));
  // Before the file names it, so that no reader meets a pin that is not approved yet.
  const prepare = async (): Promise<void> => {
    const latest = pinOf(await loadSettings(home, cwd), name)?.digest;
    if ((latest !== current?.digest && latest !== digest) || !approvePinned(context, snapshot))
      throw changedMeanwhile(name);
    if (latest !== undefined) holdReplaced(database, latest);
  };
  await editSettings(file, 'project', edits, prepare, home.folder);
  await sweepRevisions(context);
  const listing = requireCurrentPackage(
    context,
    { user: {}, project: { plugins: { [name]: pin } }, projectFile: file },
    name,
  );
  return { ...listing, changed: current?.digest !== digest, review };
}
