import path from 'node:path';
import { ANY_HOST } from '@farero/base';
import { expandRemoteServer, type McpServer } from '@farero/manifest';
import { prepareStdioServer, type PinnedPackage } from '@farero/plugins';
import { findProgram, type SandboxPolicy } from '@farero/sandbox';
import type { Home } from '@farero/store';
import type { ServerChannel } from './channel.ts';
import { openProcess } from './open-process.ts';
import { openRemote } from './open-remote.ts';

/** A stdio server gets its role's files, the package's data folder and, since the user approved it, the network. */
export async function openPackageServer(
  home: Home,
  pinned: PinnedPackage,
  server: McpServer,
  keys: Record<string, string>,
  role: SandboxPolicy | undefined,
): Promise<ServerChannel> {
  if (server.type !== 'stdio') return openRemote(expandRemoteServer(server, keys));
  const { command, args, cwd, env, root, data } = await prepareStdioServer(home, pinned, server, keys);
  // Searches the user's PATH, not one that the package sets, since the sandbox holds only the former.
  const program = findProgram(command, process.env);
  if (program === undefined)
    throw new Error(
      `${server.command} is not ${path.isAbsolute(command) ? 'an executable file' : 'on the PATH'}.`,
    );
  const policy: SandboxPolicy | undefined = role && {
    user: role.user,
    view: role.view?.access === 'layer' ? { ...role.view, access: 'read' } : role.view,
    readable: [...role.readable, root],
    writable: [...role.writable, data],
    hidden: role.hidden,
    network: { hosts: [ANY_HOST] },
  };
  // Launchers such as npx and uvx install into a cache, so each package gets a lasting one of its own.
  const cache = path.join(data, '.cache');
  const caches = { XDG_CACHE_HOME: cache, npm_config_cache: path.join(cache, 'npm') };
  return openProcess(home, policy, { command: program, args, cwd, env: { ...caches, ...env } });
}
