// The data that outlasts a package's revisions: keys, the commands' cache and `PLUGIN_DATA`. See `findDataOwner`.
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import {
  cacheFolder,
  explainStoreFailure,
  listKeyOwners,
  listKeys,
  removeKey,
  type Engine,
  type Home,
} from '@farero/store';
import { isOwnerOfPackage } from './data-owner.ts';

/** Creates an owner's `PLUGIN_DATA` folder, and returns its real path. */
export async function openDataFolder(home: Home, owner: string): Promise<string> {
  const folder = dataFolder(home, owner);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return realpath(folder);
}

/** The owners that have keys or data for a package of this name, from any source. */
export function listDataOwners(engine: Engine, name: string): string[] {
  const withFolders = foldersOf(engine.home, '').flatMap((parent) =>
    existsSync(parent) ? readdirSync(parent) : [],
  );
  const owners = new Set([...listKeyOwners(engine), ...withFolders]);
  return [...owners].filter((owner) => isOwnerOfPackage(owner, name));
}

export async function deletePackageData(engine: Engine, name: string): Promise<void> {
  for (const owner of listDataOwners(engine, name)) {
    for (const key of listKeys(engine, owner)) await removeKey(engine, owner, key);
    for (const folder of foldersOf(engine.home, owner)) {
      await rm(folder, { recursive: true, force: true }).catch((error: unknown) => {
        throw explainStoreFailure(folder, error);
      });
    }
  }
}

function foldersOf(home: Home, owner: string): string[] {
  return [cacheFolder(home, owner), dataFolder(home, owner)];
}

function dataFolder(home: Home, owner: string): string {
  return path.join(home.pluginData, owner);
}
