import { FareroError, own } from '@farero/base';
import { checkValues, type FieldValue, type Package, type ValueProblem } from '@farero/manifest';
import { toSetting, type Setting, type Settings, type SettingsKind } from '@farero/store';
import type { PinnedPackage } from '../revisions/pinned-package.ts';

export type Config = Record<string, FieldValue>;

export interface GuidePackage {
  pinned: PinnedPackage;
  config: Config;
  /** Outside a run, the saved configuration may be invalid. Skills can then be read, but no command can run. */
  configProblem?: FareroError;
}

/** Defaults, then the user's values, then the project's. Refuses if a value is missing or invalid. */
export function resolveConfig(pinned: PinnedPackage, settings: Settings): Config {
  checkSavedConfig(pinned.package, settings);
  const { values, problems } = checkValues(pinned.package.config, mergedConfig(settings, pinned.name));
  if (problems.length === 0) return values;

  const names = problems.map(({ name }) => name);
  throw new FareroError(
    'refused',
    'missing-config',
    `${pinned.name} needs a value for ${names.join(', ')}.`,
    {
      hint: `Run: farero plugins config ${pinned.name} ${names.map((name) => `--set ${name}=VALUE`).join(' ')}`,
      details: { problems },
    },
  );
}

/** Refuses saved values that this revision does not accept. Missing ones pass, since they are set after installing. */
export function checkSavedConfig({ name, version, config }: Package, settings: Settings): void {
  for (const kind of ['user', 'project'] as const) {
    const problems = findInvalidValues(config, savedConfig(settings, kind, name));
    if (problems.length === 0) continue;

    const place = kind === 'user' ? 'your settings' : (settings.projectFile ?? 'the project file');
    const revision = version === undefined ? name : `${name} ${version}`;
    const flags = [
      ...problems.map((problem) => `--unset ${problem.name}`),
      ...(kind === 'project' ? ['--project'] : []),
    ];
    throw new FareroError(
      'refused',
      'invalid-config',
      `The configuration in ${place} does not suit ${revision}. ${problems.map(({ message, fix }) => `${message} ${fix}`).join(' ')}`,
      {
        hint: `Correct it there, or run: farero plugins config ${name} ${flags.join(' ')}`,
        details: { problems },
      },
    );
  }
}

export function findInvalidValues(fields: Package['config'], given: Config): ValueProblem[] {
  return checkValues(fields, given).problems.filter(({ code }) => code !== 'missing-value');
}

export function savedConfig(settings: Settings, kind: SettingsKind, name: string): Config {
  return own(settings[kind].config, name) ?? {};
}

export function mergedConfig(settings: Settings, name: string): Config {
  return { ...savedConfig(settings, 'user', name), ...savedConfig(settings, 'project', name) };
}

export function configSetting(settings: Settings, name: string, key: string): Setting<FieldValue> {
  return toSetting(
    own(savedConfig(settings, 'user', name), key),
    own(savedConfig(settings, 'project', name), key),
  );
}
