import { FareroError } from '@farero/base';
import {
  approvedRevisions,
  editSettings,
  forgetPackage,
  isEnabled,
  listInstallations,
  loadSettings,
  setEnabled,
  settingsFileFor,
  type Engine,
} from '@farero/store';
import { deletePackageData, listDataOwners } from '../data/package-data.ts';
import { requirePin } from '../pins/pins.ts';
import { unknownPackage } from '../revisions/current.ts';
import { sweepRevisions } from '../revisions/sweep.ts';

export interface Enabled {
  name: string;
  enabled: boolean;
  /** False if it was in that state already. */
  changed: boolean;
}

export interface Removal {
  name: string;
  /** The project file, if only its pin is removed. */
  file?: string;
}

export interface RemoveOptions {
  approve: (removal: Removal) => Promise<boolean>;
  /** Take the pin out of the project file, and leave the user's own installation as it is. */
  project?: boolean;
}

/** Applies to every revision of the package, in every project. */
export function enablePackage(engine: Engine, name: string, enabled: boolean): Enabled {
  return engine.database.write(() => {
    requireKnown(engine, name);
    return { name, enabled, changed: setEnabled(engine.database, name, enabled) };
  });
}

/** Undoes the installation and every approval, so that no pin can run it either. Runs keep their revisions. */
export async function removePackage(
  engine: Engine,
  name: string,
  { approve, project = false }: RemoveOptions,
): Promise<Removal> {
  const { home, cwd, database } = engine;
  if (project) requirePin(await loadSettings(home, cwd), name);
  // Keys and data can outlast the last revision of a package that was only pinned.
  else if (listDataOwners(engine, name).length === 0) requireKnown(engine, name);
  const file = project ? await settingsFileFor(home, cwd, 'project') : undefined;
  if (!(await approve({ name, file }))) {
    throw new FareroError(
      'refused',
      'approval-needed',
      `Removing ${name} was not confirmed, so nothing has changed.`,
      {
        hint: 'Run the command again with --yes.',
      },
    );
  }

  if (file === undefined) {
    // The data goes first, so that a later package of this name cannot inherit it if this command is killed.
    await deletePackageData(engine, name);
    forgetPackage(database, name);
  } else {
    const unpin = { path: ['plugins', name] as const, value: undefined };
    await editSettings(file, 'project', [unpin], undefined, home.folder);
  }
  await sweepRevisions(engine);
  return { name, file };
}

/** A disabled package can outlast its last revision. */
function requireKnown({ database }: Engine, name: string): void {
  if (approvedRevisions(database, name).length === 0 && isEnabled(database, name))
    throw unknownPackage(name, listInstallations(database));
}
