// The edits that save a role's models or its binding. The command line and the console make the same ones.
import { own } from '@farero/base';
import { checkBinding, formatModelChoice, parseModelChoice, savedModelsOf } from '@farero/roles';
import type { Engine, Settings, SettingsEdit } from '@farero/store';
import { contextOf, readCatalogForRole, type Catalog } from '../catalog/catalog.ts';
import { listSelectors, refuseProblems, requireRoleAmong } from '../roles/role-context.ts';
import { definitionSetting } from './role-settings.ts';
import { requireInSameFile } from './same-file.ts';
import { settingsKindOf, type SaveOptions } from './save.ts';

interface RoleEdit {
  catalog: Catalog;
  selector: string;
  edit: SettingsEdit;
}

/** With no `models`, the edit removes the list. */
export async function planModelsEdit(
  engine: Engine,
  name: string,
  models: string[] | undefined,
  options: SaveOptions,
): Promise<RoleEdit> {
  const catalog = await readCatalogForRole(engine, name, models);
  const selector = requireRoleAmong(name, listSelectors(contextOf(catalog)), catalog.packages);
  const { user = [], project = [] } = savedModelsOf(catalog.settings, selector);
  // A saved choice is not parsed again, since its text can be read in more ways than one.
  const value = models?.map(
    (text) =>
      [...project, ...user].find((choice) => formatModelChoice(choice) === text) ??
      parseModelChoice(text, catalog.offers),
  );
  return { catalog, selector, edit: { path: pathOfModels(catalog.settings, selector, options), value } };
}

/** With no `local` role, the edit removes the binding. */
export async function planBindingEdit(
  engine: Engine,
  name: string,
  local: string | undefined,
  options: SaveOptions,
): Promise<RoleEdit> {
  const catalog = await readCatalogForRole(engine, name);
  const context = contextOf(catalog);
  const selector = requireRoleAmong(name, [...context.packageRoles.keys()], catalog.packages);
  if (local !== undefined) {
    refuseProblems(checkBinding(context, selector, local));
    requireInSameFile(catalog.settings, local, options, 'invalid-binding');
  }
  return { catalog, selector, edit: { path: ['bindings', selector], value: local } };
}

/** A local role's list stays in its definition, unless the file has one under `models`, which wins. */
export function pathOfModels(
  settings: Settings,
  selector: string,
  options: SaveOptions,
): SettingsEdit['path'] {
  const kind = settingsKindOf(options);
  const isInDefinition =
    own(settings[kind].models, selector) === undefined &&
    own(settings[kind].roles, selector)?.models !== undefined &&
    definitionSetting(settings, selector).holder === kind;
  return isInDefinition ? ['roles', selector, 'models'] : ['models', selector];
}
