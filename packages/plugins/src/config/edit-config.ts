// A package's configuration for an editor, one value at a time.
import { own } from '@farero/base';
import type { Field, FieldValue, ValueProblem } from '@farero/manifest';
import {
  changeSetting,
  loadSettings,
  settingsFiles,
  type Engine,
  type SavedSetting,
  type Setting,
  type SettingChange,
  type SettingsKind,
} from '@farero/store';
import { openUnverified } from '../revisions/open-package.ts';
import { configSetting, mergedConfig, savedConfig } from './config.ts';
import { toConfigView, toEdits } from './configure.ts';

export interface ConfigDetails {
  files: Record<SettingsKind, string>;
  /** `field` is absent for a saved key that the package does not declare. */
  values: { key: string; field?: Field; setting: Setting<FieldValue> }[];
  problems: ValueProblem[];
}

export async function showConfigDetails(engine: Engine, name: string): Promise<ConfigDetails> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const { package: pack } = await openUnverified(engine, name, settings);
  return {
    files: await settingsFiles(engine),
    values: Object.keys({ ...pack.config, ...mergedConfig(settings, name) }).map((key) => ({
      key,
      field: own(pack.config, key),
      setting: configSetting(settings, name, key),
    })),
    problems: toConfigView(pack, settings).problems,
  };
}

export async function changeConfig(
  engine: Engine,
  name: string,
  key: string,
  change: SettingChange<string>,
): Promise<SavedSetting> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const { package: pack } = await openUnverified(engine, name, settings);
  const edits = toEdits(
    pack,
    savedConfig(settings, change.project ? 'project' : 'user', name),
    change.value === undefined ? { unset: [key] } : { set: { [key]: change.value } },
  );
  return changeSetting(engine, change, { read: (now) => configSetting(now, name, key), edits });
}
