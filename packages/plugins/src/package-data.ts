// What is kept under a package's name, and so outlasts its revisions: keys, its commands' cache and `PLUGIN_DATA`.
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { cacheFolder, explainStoreFailure, listKeys, removeKey, type Home } from '@farero/store';
import type { PluginContext } from './context.ts';

/** A package's `PLUGIN_DATA`, by its real path. */
export async function openDataFolder(home: Home, name: string): Promise<string> {
  const folder = dataFolder(home, name);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return realpath(folder);
}

export function hasPackageData(context: PluginContext, name: string): boolean {
  return (
    listKeys(context, name).length > 0 || foldersOf(context.home, name).some((folder) => existsSync(folder))
  );
}

export async function forgetPackageData(context: PluginContext, name: string): Promise<void> {
  for (const key of listKeys(context, name)) await removeKey(context, name, key);
  for (const folder of foldersOf(context.home, name)) {
    await rm(folder, { recursive: true, force: true }).catch((error: unknown) => {
      throw explainStoreFailure(folder, error);
    });
  }
}

/** The name may be whatever a person typed, and must not lead to another folder. */
function foldersOf(home: Home, name: string): string[] {
  return /^[a-z\d][a-z\d.-]*$/.test(name) ? [cacheFolder(home, name), dataFolder(home, name)] : [];
}

function dataFolder(home: Home, name: string): string {
  return path.join(home.folder, 'plugin-data', name);
}
