import { FareroError, own } from '@farero/base';
import {
  checkValues,
  parseFieldText,
  type Field,
  type FieldValue,
  type Package,
  type ValueProblem,
} from '@farero/manifest';
import {
  editSettings,
  loadSettings,
  settingsFileFor,
  type Engine,
  type Settings,
  type SettingsEdit,
  type SettingsKind,
} from '@farero/store';
import { openUnverified } from '../revisions/open-package.ts';
import { configSetting, findInvalidValues, mergedConfig, savedConfig, type Config } from './config.ts';

export interface ConfigChange {
  /** Values as typed on a command line. Each is read as its field's type. */
  set?: Readonly<Record<string, string>>;
  unset?: readonly string[];
  /** Save in the project file. Default: the user's settings. */
  project?: boolean;
}

export interface ConfigView {
  name: string;
  /** The valid values that apply. */
  config: Config;
  fields: (Field & { name: string; value?: FieldValue; from?: SettingsKind | 'default' })[];
  /** What would still make a run be refused. */
  problems: ValueProblem[];
  /** The file that the change was saved in. */
  file?: string;
  /** The other settings file, if it still decides keys of the change, and those keys. */
  decidedBy?: string;
  unaffected?: string[];
}

/** Saves all of the change or none of it, and shows the result. With no change, it only shows. */
export async function configurePackage(
  engine: Engine,
  name: string,
  change: ConfigChange = {},
): Promise<ConfigView> {
  const { home, cwd } = engine;
  const kind = change.project === true ? 'project' : 'user';
  const settings = await loadSettings(home, cwd);
  const pinned = await openUnverified(engine, name, settings);

  const edits = toEdits(pinned.package, savedConfig(settings, kind, name), change);
  if (edits.length === 0) return toConfigView(pinned.package, settings);
  const file = await settingsFileFor(home, cwd, kind);
  await editSettings(file, kind, edits);
  const view = { ...toConfigView(pinned.package, await loadSettings(home, cwd)), file };
  const other = kind === 'user' ? 'project' : 'user';
  // Unsetting the project's value to let the user's apply is an effect.
  const unaffected = [...Object.keys(change.set ?? {}), ...(change.unset ?? [])].filter(
    (key) =>
      configSetting(settings, name, key).holder === other &&
      (other === 'project' || change.unset?.includes(key)),
  );
  if (unaffected.length === 0) return view;
  return { ...view, decidedBy: await settingsFileFor(home, cwd, other), unaffected };
}

export function toEdits(
  { name, config: fields }: Package,
  saved: Config,
  { set = {}, unset = [] }: ConfigChange,
): SettingsEdit[] {
  const both = unset.find((key) => Object.hasOwn(set, key));
  if (both !== undefined) {
    throw new FareroError('usage', 'conflicting-change', `${both} is both set and unset.`, {
      hint: 'Keep one of the two.',
    });
  }

  const values = Object.entries(set).map(([key, text]): [string, FieldValue] => {
    const field = own(fields, key);
    return [key, field === undefined ? text : parseFieldText(field, text)];
  });
  // A saved key that the package no longer declares must stay removable. Any other unknown one is a typo.
  const typos = unset.filter((key) => !Object.hasOwn(fields, key) && !Object.hasOwn(saved, key));
  const problems = findInvalidValues(
    fields,
    Object.fromEntries([...values, ...typos.map((key) => [key, ''] as const)]),
  );
  const [first] = problems;
  if (first !== undefined) {
    throw new FareroError('refused', 'invalid-config', `${first.message} Nothing was saved for ${name}.`, {
      hint: first.fix,
      details: { problems },
    });
  }
  return [...values, ...unset.map((key) => [key, undefined] as const)].map(([key, value]) => ({
    path: ['config', name, key],
    value,
  }));
}

export function toConfigView({ name, config: declared }: Package, settings: Settings): ConfigView {
  const given = mergedConfig(settings, name);
  const { values, problems } = checkValues(declared, given);
  const fields = Object.entries(declared).map(([key, field]): ConfigView['fields'][number] => {
    const value = own(given, key) ?? field.default;
    const from =
      (['project', 'user'] as const).find((kind) => Object.hasOwn(savedConfig(settings, kind, name), key)) ??
      'default';
    return { name: key, ...field, ...(value !== undefined && { value, from }) };
  });
  // A run is also refused for a value of the user's that the project's hides.
  const hidden = findInvalidValues(declared, savedConfig(settings, 'user', name)).filter(
    (problem) => !problems.some((other) => other.name === problem.name),
  );
  return { name, config: values, fields, problems: [...problems, ...hidden] };
}
