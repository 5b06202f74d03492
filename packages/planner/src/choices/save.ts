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
  /** The other settings file, if it has a choice that applies here in spite of this change. */
  decidedBy?: string;
  /** With the user's and the project's settings applied. */
  roles: RoleDescription[];
}

export function settingsKindOf({ project }: SaveOptions): SettingsKind {
  return project === true ? 'project' : 'user';
}

/** Saves the edits unless they add a conflict, and returns the file. */
export async function saveChoices(
  engine: Engine,
  catalog: Catalog,
  options: SaveOptions,
  edits: SettingsEdit[],
  chosen: string[] = [],
): Promise<string> {
  const kind = settingsKindOf(options);
  const file = await settingsFileFor(engine.home, engine.cwd, kind);
  await editSettings(file, kind, edits, conflictCheck(catalog, kind, chosen), engine.home.folder);
  return file;
}

/**
 * Refuses edited settings that add a conflict. An existing conflict counts only if it involves a role in `chosen`,
 * so that a broken file can be fixed one step at a time.
 */
export function conflictCheck(
  catalog: Catalog,
  kind: SettingsKind,
  chosen: string[] = [],
): (edited: EditedSettings) => void {
  return (edited) => {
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

/** Adds `decidedBy` to a save in the user's settings, if the project file decides any of these for its role. */
export async function noteOverride(
  { home, cwd }: Engine,
  saved: SavedRoles,
  { project }: SaveOptions,
  levels: ('modelsFrom' | 'boundAt' | 'definedAt')[],
): Promise<SavedRoles> {
  const isOverridden =
    !project && saved.roles.some((role) => levels.some((level) => role[level] === 'project'));
  return isOverridden ? { ...saved, decidedBy: await settingsFileFor(home, cwd, 'project') } : saved;
}
