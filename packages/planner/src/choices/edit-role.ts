// The changes that an editor makes. Each is refused if it began from an older value, or would have no effect here.
import { FareroError, own } from '@farero/base';
import {
  changeSetting,
  loadSettings,
  type EditedSettings,
  type Engine,
  type SavedSetting,
  type SettingChange,
  type SettingsEdit,
} from '@farero/store';
import { readCatalog } from '../catalog/catalog.ts';
import { createRole, requireRival, type NewRole } from './local-roles.ts';
import { planBindingEdit, planModelsEdit } from './role-edits.ts';
import { bindingSetting, definitionSetting, modelsSetting } from './role-settings.ts';
import { requireInSameFile } from './same-file.ts';
import { conflictCheck, settingsKindOf, type SavedRoles } from './save.ts';

/** The fields of a local role that are to change. An empty text or list, or null, removes one. */
export interface RoleFields {
  title?: string;
  description?: string;
  instructions?: string;
  readOnly?: boolean;
  delegation?: boolean | null;
  concurrent?: boolean | null;
  independentFrom?: string[];
}

export async function addRole(engine: Engine, name: string, role: NewRole): Promise<SavedRoles> {
  const settings = await loadSettings(engine.home, engine.cwd);
  if (definitionSetting(settings, name).projectDecides) {
    throw new FareroError('refused', 'role-exists', `The project file has a role ${name} already.`, {
      hint: `Choose another name, or see that one: farero roles show ${name}`,
    });
  }
  return createRole(engine, name, role);
}

export async function changeModels(
  engine: Engine,
  name: string,
  change: SettingChange<string[]>,
): Promise<SavedSetting> {
  const { catalog, selector, edit } = await planModelsEdit(engine, name, change.value, change);
  return changeSetting(engine, change, {
    read: (settings) => modelsSetting(settings, selector),
    edits: [edit],
    check: conflictCheck(catalog, settingsKindOf(change), change.value && [selector]),
  });
}

export async function changeBinding(
  engine: Engine,
  name: string,
  change: SettingChange<string>,
): Promise<SavedSetting> {
  const { value } = change;
  const { catalog, selector, edit } = await planBindingEdit(engine, name, value, change);
  // The project's role of that name would be the one bound.
  if (value !== undefined && own(catalog.settings.project.roles, value))
    requireInSameFile({ ...catalog.settings, user: {} }, value, change, 'invalid-binding');
  return changeSetting(engine, change, {
    read: (settings) => bindingSetting(settings, selector),
    edits: [edit],
    check: conflictCheck(catalog, settingsKindOf(change), value === undefined ? [] : [selector]),
  });
}

/** Edits only the given fields, so the rest of the definition stays as its author wrote it. */
export async function changeDefinition(
  engine: Engine,
  name: string,
  change: Required<SettingChange<RoleFields>>,
): Promise<SavedSetting> {
  const kind = settingsKindOf(change);
  const catalog = await readCatalog(engine);
  const role = own((await loadSettings(engine.home, engine.cwd))[kind].roles, name);
  if (role === undefined) {
    const place = kind === 'user' ? 'Your settings do' : 'The project file does';
    throw new FareroError('usage', 'unknown-role', `${place} not define ${name}.`, {
      hint: `See where it comes from: farero roles show ${name}`,
    });
  }
  const { independentFrom, ...fields } = change.value;
  const edits = Object.entries(fields).map(([key, value]): SettingsEdit => {
    // An empty text has to be saved if the role's file might otherwise supply one.
    const isBlank = value === null || (value === '' && role.instructionsFile === undefined);
    return { path: ['roles', name, key], value: isBlank ? undefined : value };
  });
  if (independentFrom) {
    // One that is saved already may belong to a package that is not installed here.
    const rivals = independentFrom.map((rival) =>
      role.requires?.independentFrom?.includes(rival) ? rival : requireRival(catalog, rival, change),
    );
    const value = rivals.length > 0 ? rivals : undefined;
    edits.push({ path: ['roles', name, 'requires', 'independentFrom'], value });
  }
  const check = (edited: EditedSettings): void => {
    const after = own(edited[kind]?.roles, name);
    for (const key of ['delegation', 'concurrent'] as const) {
      if (fields[key] !== null || after?.[key] === undefined) continue;
      const message = `${key} cannot be left unset, because ${role.instructionsFile ?? name} sets it.`;
      throw new FareroError('refused', 'bad-value', message, { hint: 'Choose yes or no.' });
    }
    conflictCheck(catalog, kind)(edited);
  };
  return changeSetting(engine, change, {
    read: (settings) => definitionSetting(settings, name),
    edits,
    check,
  });
}
