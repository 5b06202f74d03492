import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { isWithin, quote } from '@farero/base';
import {
  expandStdioServer,
  USER_VARIABLES,
  type ExpandedStdioServer,
  type StdioServer,
} from '@farero/manifest';
import { pickVariables } from '@farero/sandbox';
import type { Home } from '@farero/store';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { openDataFolder } from './package-data.ts';

/** A stdio server with its placeholders expanded, and the folders that it needs. */
export interface PreparedServer extends ExpandedStdioServer {
  root: string;
  data: string;
}

export async function prepareStdioServer(
  home: Home,
  pinned: PinnedPackage,
  server: StdioServer,
  keys: Record<string, string>,
): Promise<PreparedServer> {
  const [root, data] = await Promise.all([realpath(pinned.folder), openDataFolder(home, pinned.owner)]);
  const variables = server.usesDefaults && pickVariables(process.env, USER_VARIABLES);
  const expanded = expandStdioServer(server, { root, data }, { ...keys, ...variables });
  // Only the data folder needs this check: a server may have left symlinks there, and a revision has none.
  if (server.cwd?.startsWith('${PLUGIN_DATA}')) await makeInside(data, expanded.cwd);
  return { ...expanded, root, data };
}

/** Creates one level at a time, so that a symlink cannot lead it out of `data`. */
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
