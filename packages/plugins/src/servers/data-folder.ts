import { mkdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { quote } from '@farero/base';
import { explainStoreFailure, type Home } from '@farero/store';

/** A package's `PLUGIN_DATA`, by its real path. It goes by the package's name, so that it outlasts updates. */
export async function openDataFolder(home: Home, name: string): Promise<string> {
  const folder = dataFolder(home, name);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return realpath(folder);
}

/** Deletes whatever a package's MCP servers have kept. There need not be anything. */
export async function removeDataFolder(home: Home, name: string): Promise<void> {
  const folder = dataFolder(home, name);
  await rm(folder, { recursive: true, force: true }).catch((error: unknown) => {
    throw explainStoreFailure(folder, error);
  });
}

function dataFolder(home: Home, name: string): string {
  if (!/^[a-z\d][^/\\]*$/.test(name)) throw new Error(`${quote(name)} is not the name of a package.`);
  return path.join(home.folder, 'plugin-data', name);
}
