import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '@farero/base';
import type { Home } from '../home.ts';
import type { SettingsKind } from './settings.ts';

export const PROJECT_FILE = 'farero.json';

/** The file that a choice is saved in. A project that has none yet gets it at the top of its repository. */
export async function settingsFileFor(home: Home, cwd: string, kind: SettingsKind): Promise<string> {
  if (kind === 'user') return home.settingsFile;
  return (await findProjectFile(cwd)) ?? path.resolve((await repositoryOf(cwd)) ?? cwd, PROJECT_FILE);
}

export async function findProjectFile(cwd: string): Promise<string | undefined> {
  const folder = await nearestFolderWith(PROJECT_FILE, path.resolve(cwd));
  return folder && path.join(folder, PROJECT_FILE);
}

export function repositoryOf(folder: string): Promise<string | undefined> {
  return nearestFolderWith('.git', path.resolve(folder));
}

/** True also for a broken link or an unreadable entry: skipping that file would silently drop its rules. */
export function isPresent(file: string): Promise<boolean> {
  return lstat(file).then(
    () => true,
    (error: unknown) => !['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? ''),
  );
}

async function nearestFolderWith(name: string, folder: string): Promise<string | undefined> {
  if (await isPresent(path.join(folder, name))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : nearestFolderWith(name, parent);
}
