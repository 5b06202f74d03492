import path from 'node:path';
import { FareroError, own, suggest } from '@farero/base';
import { isAgentFile, parseModelChoice } from '@farero/roles';
import { settingsFileFor, type Engine, type SettingsEdit } from '@farero/store';
import { contextOf, readCatalog } from '../catalog/catalog.ts';
import { listSelectors, requireRoleAmong } from '../roles/role-context.ts';
import { describeSaved, saveChoices, settingsKindOf, type SavedRoles, type SaveOptions } from './save.ts';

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
  const selectors = listSelectors(contextOf(catalog));
  const rivals = role.independentFrom?.map((rival) => requireRoleAmong(rival, selectors, catalog.packages));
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
  await saveChoices(engine, catalog, role, [{ path: ['roles', name], value, ifPresent }]);
  return describeSaved(engine, file, [name]);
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
  if (own(roles, name) === undefined) {
    const isElsewhere = own(catalog.settings[kind === 'user' ? 'project' : 'user'].roles, name) !== undefined;
    const otherFile =
      kind === 'user'
        ? 'It is in the project file: add --project.'
        : 'It is in your own settings: leave out --project.';
    throw new FareroError('usage', 'unknown-role', `There is no local role ${name} to remove.`, {
      hint: isElsewhere
        ? otherFile
        : suggest(
            name,
            Object.keys(roles).filter((other) => !isAgentFile(other)),
            'See the roles: farero roles list',
          ),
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
  return { file: await saveChoices(engine, catalog, options, edits), roles: [] };
}
