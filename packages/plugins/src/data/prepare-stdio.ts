import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { isWithin, quote } from '@farero/base';
import { expandStdioServer, type StdioServer } from '@farero/manifest';
import type { Home } from '@farero/store';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { openDataFolder } from './package-data.ts';

/** A stdio server with its placeholders expanded, and the folders that it needs. */
export interface PreparedServer extends Required<StdioServer> {
  root: string;
  data: string;
}

export async function prepareStdioServer(
  home: Home,
  pinned: PinnedPackage,
  server: StdioServer,
): Promise<PreparedServer> {
  const [root, data] = await Promise.all([realpath(pinned.folder), openDataFolder(home, pinned.owner)]);
  const expanded = expandStdioServer(server, { root, data });
  // A revision holds no link, but the data folder holds whatever a server has left there.
  if (server.cwd?.startsWith('${PLUGIN_DATA}')) await makeInside(data, expanded.cwd);
  return { ...expanded, root, data };
}

/** One level at a time, so that nothing is made on the far side of a link. */
async function makeInside(data: string, folder: string): Promise<void> {
  let reached = data;
  for (const name of path.relative(data, folder).split(path.sep)) {
    const next = path.join(reached, name);
    await mkdir(next, { recursive: true });
    reached = await realpath(next);
    if (!isWithin(data, reached))
      throw new Error(`Its cwd, ${quote(folder)}, leads out of the package's data folder.`);
  }
}
