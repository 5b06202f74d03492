import path from 'node:path';
import {
  editSettings,
  findInstallation,
  holdReplacedRevision,
  loadSettings,
  settingsFileFor,
  type Engine,
  type SettingsEdit,
} from '@farero/store';
import { fromPinSource, toPinSource } from '../pins/pin-source.ts';
import { pinOf, requirePin, type Pin } from '../pins/pins.ts';
import { requireCurrentPackage } from '../revisions/current.ts';
import { sweepRevisions } from '../revisions/sweep.ts';
import { withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { approveAndStore, approvePinned, changedMeanwhile } from './approve.ts';
import type { Approval, Installed, InstallOptions, UpdateOptions } from './install-options.ts';
import { alreadyInstalled, checkReplacement } from './replacement.ts';

export async function installPin(
  engine: Engine,
  source: string,
  options: InstallOptions,
): Promise<Installed> {
  const settings = await loadSettings(engine.home, engine.cwd);
  return withSnapshot(engine, source, options, async (snapshot) => {
    const { staged } = snapshot;
    const current = pinOf(settings, staged.name);
    if (current !== undefined && current.digest !== staged.digest) throw alreadyInstalled(staged, true);
    // The files are the same, so the pin keeps its commit. Only an update changes that.
    const skillSourceCommit =
      staged.skillSourceCommit && (current?.skillSourceCommit ?? staged.skillSourceCommit);
    return savePin(engine, { ...snapshot, staged: { ...staged, skillSourceCommit } }, current, options);
  });
}

export async function updatePin(engine: Engine, name: string, options: UpdateOptions): Promise<Installed> {
  const { home, cwd } = engine;
  const settings = await loadSettings(home, cwd);
  const current = requirePin(settings, name);
  const file = await settingsFileFor(home, cwd, 'project');
  const source = options.source ?? (await fromPinSource(engine, file, current.source));
  const relativeTo = options.source === undefined ? path.dirname(file) : cwd;
  return withSnapshot(engine, source, { ...options, relativeTo }, async (snapshot) => {
    await checkReplacement(
      engine,
      { name, digest: current.digest },
      snapshot.staged,
      settings,
      options.check,
    );
    return savePin(engine, snapshot, current, options);
  });
}

async function savePin(
  engine: Engine,
  snapshot: Snapshot,
  current: Pin | undefined,
  { approve }: Approval,
): Promise<Installed> {
  const { home, cwd, database } = engine;
  const { name, digest, skillSourceCommit } = snapshot.staged;
  const file = await settingsFileFor(home, cwd, 'project');
  const pin: Pin = { source: await toPinSource(engine, file, snapshot), digest, skillSourceCommit };
  const before = current ?? findInstallation(database, name);
  const review = await approveAndStore(engine, snapshot, before?.digest, approve);

  // Key by key, so that comments inside the pin stay.
  const edits = Object.entries(pin).map(([key, value]): SettingsEdit => ({
    path: ['plugins', name, key],
    value,
  }));
  // Approves the revision before the file is written, so that no reader sees an unapproved pin.
  const prepare = async (): Promise<void> => {
    const latest = pinOf(await loadSettings(home, cwd), name)?.digest;
    if ((latest !== current?.digest && latest !== digest) || !approvePinned(engine, snapshot))
      throw changedMeanwhile(name);
    if (latest !== undefined) holdReplacedRevision(database, latest);
  };
  await editSettings(file, 'project', edits, prepare, home.folder);
  await sweepRevisions(engine);
  const pinnedHere = { user: {}, project: { plugins: { [name]: pin } }, projectFile: file };
  const listing = requireCurrentPackage(engine, pinnedHere, name);
  return { ...listing, changed: current?.digest !== digest, review };
}
