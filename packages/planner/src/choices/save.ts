import { describeRole, type RoleDescription } from '@farero/roles';
import {
  editSettings,
  settingsFileFor,
  withAgentFiles,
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
  /** The settings file. Absent if nothing had to be saved. */
  file?: string;
  /** With the user's and the project's settings applied. */
  roles: RoleDescription[];
}

export function settingsKindOf({ project }: SaveOptions): SettingsKind {
  return project === true ? 'project' : 'user';
}

/**
 * Saves the edits unless they add a conflict, and returns the file. An existing conflict blocks the save only if it
 * involves a role in `chosen`, so that a broken file can be fixed one step at a time.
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
    // Each file must also be valid alone: a teammate has only the project's, and another project only the user's.
    for (const others of [catalog.settings, { user: {}, project: {}, [kind]: catalog.settings[kind] }]) {
      const before = findConflicts({ ...catalog, settings: others }).filter(
        ({ roles }) => !roles.some((role) => chosen.includes(role)),
      );
      const after = findConflicts({
        ...catalog,
        settings: { ...others, ...withAgentFiles(edited, catalog.agentFiles) },
      });
      refuseProblems(newConflicts(after, before), catalog.offers);
    }
  };
  await editSettings(file, kind, edits, check, engine.home.folder);
  return file;
}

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
