import { describeRole, type RoleDescription } from '@farero/roles';
import {
  editSettings,
  settingsFileFor,
  type EditedSettings,
  type Engine,
  type SettingsEdit,
  type SettingsKind,
} from '@farero/store';
import { readCatalog, type Catalog } from '../catalog/catalog.ts';
import { listingContext } from '../catalog/listings.ts';
import { listSelectors, refuseProblems } from '../roles/role-context.ts';
import { findConflicts, newConflicts } from './conflicts.ts';

export interface SaveOptions {
  /** Saves in the project file, not in the user's settings. */
  project?: boolean;
}

export interface SavedRoles {
  /** Absent if there was nothing to save. */
  file?: string;
  /** As they now stand, with both files applied. */
  roles: RoleDescription[];
}

export function settingsKindOf({ project }: SaveOptions): SettingsKind {
  return project === true ? 'project' : 'user';
}

/**
 * Saves the edits unless they bring a conflict, and gives the file. A conflict that was there before stands
 * in the way only if it concerns one of `chosen`, so that a broken file can be mended a step at a time.
 */
export async function saveChoices(
  engine: Engine,
  catalog: Catalog,
  options: SaveOptions,
  edits: SettingsEdit[],
  chosen: string[] = [],
): Promise<string> {
  const kind = settingsKindOf(options);
  const file = await settingsFileFor(engine.home, engine.cwd, kind);
  const check = (edited: EditedSettings): void => {
    // Each file must also hold alone: the project's for a teammate, and the user's in another project.
    for (const others of [catalog.settings, { user: {}, project: {}, [kind]: catalog.settings[kind] }]) {
      const before = findConflicts({ ...catalog, settings: others }).filter(
        ({ roles }) => !roles.some((role) => chosen.includes(role)),
      );
      const after = findConflicts({ ...catalog, settings: { ...others, ...edited } });
      refuseProblems(newConflicts(after, before), catalog.offers);
    }
  };
  await editSettings(file, kind, edits, check, engine.home.folder);
  return file;
}

/** The roles as they now stand. One that no longer exists is left out. */
export async function describeSaved(
  engine: Engine,
  file: string | undefined,
  selectors: string[],
): Promise<SavedRoles> {
  const context = listingContext(engine, await readCatalog(engine));
  const defined = new Set(listSelectors(context));
  return {
    file,
    roles: selectors
      .filter((selector) => defined.has(selector))
      .map((selector) => describeRole(context, selector)),
  };
}
