import path from 'node:path';
import { FareroError, own, suggest } from '@farero/base';
import { isAgentFile, parseModelChoice } from '@farero/roles';
import { settingsFileFor, type Engine, type SettingsEdit } from '@farero/store';
import { contextOf, readCatalog, type Catalog } from '../catalog/catalog.ts';
import { listSelectors, requireRoleAmong } from '../roles/role-context.ts';
import { requireInSameFile } from './same-file.ts';
import {
  describeSaved,
  saveChoices,
  noteOverride,
  settingsKindOf,
  type SavedRoles,
  type SaveOptions,
} from './save.ts';

export interface NewRole extends SaveOptions {
  title?: string;
  description?: string;
  instructions?: string;
  instructionsFile?: string;
  readOnly?: boolean;
  delegation?: boolean;
  concurrent?: boolean;
  /** Roles that it may share no model with. */
  independentFrom?: string[];
  models?: string[];
}

export async function createRole(engine: Engine, name: string, role: NewRole): Promise<SavedRoles> {
  const kind = settingsKindOf(role);
  const catalog = await readCatalog(engine, role.models);
  const file = await settingsFileFor(engine.home, engine.cwd, kind);
  const ifPresent = new FareroError('refused', 'role-exists', `There is a role ${name} already.`, {
    hint: `Edit it in ${file}, or remove it first.`,
  });
  const { title, description, instructions, readOnly, delegation, concurrent } = role;
  const source =
    role.instructionsFile === undefined ? undefined : path.resolve(engine.cwd, role.instructionsFile);
  // Relative in a project file, so that it works in every clone.
  const instructionsFile = source && kind === 'project' ? path.relative(path.dirname(file), source) : source;
  const models = role.models?.map((text) => parseModelChoice(text, catalog.offers));
  const rivals = role.independentFrom?.map((rival) => requireRival(catalog, rival, role));
  const value = {
    title,
    description,
    readOnly,
    delegation,
    concurrent,
    requires: rivals && { independentFrom: [...new Set(rivals)] },
    instructions,
    instructionsFile,
    models,
  };
  const edits: SettingsEdit[] = [{ path: ['roles', name], value, ifPresent }];
  // A list that an earlier role of this name left behind would hide the new one.
  if (models) edits.push({ path: ['models', name], value: undefined });
  await saveChoices(engine, catalog, role, edits);
  return describeCreated(engine, name, role);
}

export async function describeCreated(engine: Engine, name: string, role: NewRole): Promise<SavedRoles> {
  const file = await settingsFileFor(engine.home, engine.cwd, settingsKindOf(role));
  const saved = await describeSaved(engine, file, [name]);
  return noteOverride(engine, saved, role, role.models ? ['definedAt', 'modelsFrom'] : ['definedAt']);
}

/** The selector of a role that a local role is to be independent of. */
export function requireRival(catalog: Catalog, name: string, options: SaveOptions): string {
  const selector = requireRoleAmong(name, listSelectors(contextOf(catalog)), catalog.packages);
  requireInSameFile(catalog.settings, selector, options, 'missing-role');
  return selector;
}

export async function removeRole(engine: Engine, name: string, options: SaveOptions): Promise<SavedRoles> {
  const kind = settingsKindOf(options);
  if (isAgentFile(name)) {
    throw new FareroError('usage', 'unknown-role', `${name} is an agent file, and farero changes none.`, {
      hint: `Delete the file yourself. To see where it is: farero roles show ${name}`,
    });
  }
  const catalog = await readCatalog(engine);
  const { roles = {} } = catalog.settings[kind];
  const other = kind === 'user' ? 'project' : 'user';
  if (own(roles, name) === undefined) {
    if (own(catalog.settings[other].roles, name) !== undefined) {
      const message = `${name} was not removed, because it is in ${await settingsFileFor(engine.home, engine.cwd, other)}.`;
      const hint =
        kind === 'user'
          ? 'It is in the project file: add --project.'
          : 'It is in your own settings: leave out --project.';
      throw new FareroError('usage', 'unknown-role', message, { hint });
    }
    const names = Object.keys(roles).filter((role) => !isAgentFile(role));
    throw new FareroError('usage', 'unknown-role', `There is no local role ${name} to remove.`, {
      hint: suggest(name, names, 'See the roles: farero roles list'),
    });
  }
  const [bound] =
    Object.entries(catalog.settings[kind].bindings ?? {}).find(([, local]) => local === name) ?? [];
  if (bound !== undefined) {
    throw new FareroError('refused', 'role-in-use', `${bound} is bound to ${name}.`, {
      hint: `Unbind it first: farero roles reset ${bound}${kind === 'project' ? ' --project' : ''}`,
    });
  }
  const edits = (['roles', 'models'] as const).map((key): SettingsEdit => ({
    path: [key, name],
    value: undefined,
  }));
  const file = await saveChoices(engine, catalog, options, edits);
  const remains =
    (own(catalog.settings[other].roles, name) ?? own(catalog.settings[other].models, name)) !== undefined;
  return {
    file,
    roles: [],
    ...(remains && { decidedBy: await settingsFileFor(engine.home, engine.cwd, other) }),
  };
}
