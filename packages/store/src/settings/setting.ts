// One value of the settings, as an editor shows and changes it.
import { FareroError } from '@farero/base';
import type { Engine } from '../engine.ts';
import { sha256 } from '../runs/texts.ts';
import type { SettingsEdit } from './edit-text.ts';
import { editSettings, type EditedSettings } from './edit.ts';
import { loadSettings } from './load.ts';
import { settingsFileFor } from './locate.ts';
import type { Settings, SettingsKind } from './settings.ts';

export interface Setting<Value> {
  user?: Value;
  project?: Value;
  /** The file whose value applies here, if either's does. */
  holder?: SettingsKind;
  /** Whether a value in the user's settings would have no effect here. */
  projectDecides: boolean;
  /** Changes whenever any of the above does. */
  version: string;
}

export interface SettingChange<Value> {
  /** Without one, the saved value is removed. */
  value?: Value;
  project: boolean;
  /** The version that the edit began from. */
  seen: string;
}

export interface SavedSetting {
  /** Absent for a key in the keychain. */
  file?: string;
  /** The version that the change made. */
  version: string;
}

export function toSetting<Value>(
  user: Value | undefined,
  project: Value | undefined,
  projectDecides = project !== undefined,
): Setting<Value> {
  const holder =
    project !== undefined ? 'project' : user !== undefined && !projectDecides ? 'user' : undefined;
  const version = sha256(JSON.stringify({ user, project, projectDecides }));
  return { user, project, holder, projectDecides, version };
}

export async function settingsFiles({ home, cwd }: Engine): Promise<Record<SettingsKind, string>> {
  return { user: home.settingsFile, project: await settingsFileFor(home, cwd, 'project') };
}

interface SettingEdits {
  read: (settings: Settings) => Setting<unknown>;
  edits: readonly SettingsEdit[];
  check?: (edited: EditedSettings) => void;
}

/** Makes the edits, unless the setting has changed since it was seen, or the change would have no effect here. */
export async function changeSetting(
  engine: Engine,
  { value, project, seen }: SettingChange<unknown>,
  { read, edits, check }: SettingEdits,
): Promise<SavedSetting> {
  const kind = project ? 'project' : 'user';
  const file = (await settingsFiles(engine))[kind];
  let version = seen;
  const checkUnderLock = async (edited: EditedSettings): Promise<void> => {
    const settings = await loadSettings(engine.home, engine.cwd);
    const before = read(settings);
    requireVersion(before.version, seen);
    if (value === undefined && before[kind] === undefined) {
      throw new FareroError('refused', 'bad-value', `There is no value to remove in ${file}.`, {
        hint: 'Remove it from the file that holds it.',
      });
    }
    if (value !== undefined && !project && before.projectDecides) throw projectDecides(settings);
    check?.(edited);
    version = read({ ...settings, ...edited }).version;
  };
  await editSettings(file, kind, edits, checkUnderLock, engine.home.folder);
  return { file, version };
}

export function requireVersion(version: string, seen: string): void {
  if (version === seen) return;
  throw new FareroError('refused', 'changed-meanwhile', 'This was changed elsewhere, so nothing was saved.', {
    hint: 'Look at it as it is now, and try again.',
  });
}

function projectDecides({ projectFile = 'The project file' }: Settings): FareroError {
  const message = `${projectFile} decides this, so a value in your settings would have no effect here.`;
  return new FareroError('refused', 'project-decides', message, { hint: 'Use --project.' });
}
