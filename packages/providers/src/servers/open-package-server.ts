import path from 'node:path';
import { ANY_HOST, waitAtMost } from '@farero/base';
import { expandRemoteServer, findRemoteFault, type McpServer, type RemoteServer } from '@farero/manifest';
import { prepareStdioServer, type PinnedPackage } from '@farero/plugins';
import { findProgram, type SandboxPolicy } from '@farero/sandbox';
import type { Home } from '@farero/store';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { ServerChannel } from './channel.ts';
import { openProcess } from './open-process.ts';

/** A package may not set these. The SDK would let them replace the protocol's own. */
const PROTOCOL_HEADER =
  /^(mcp-session-id|mcp-protocol-version|last-event-id|accept|content-type|content-length|transfer-encoding|connection|host)$/i;
const END_SESSION_TIMEOUT_MS = 1000;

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

/** Both transports refuse a redirect or an endpoint at another origin, so the headers cannot leak to one. */
function openRemote({ type, url, headers = {} }: RemoteServer): ServerChannel {
  const fault = findRemoteFault({ type, url, headers });
  if (fault) throw new Error(`With its keys filled in, it is not valid. ${fault.message}`);
  const requestInit = { headers: Object.entries(headers).filter(([name]) => !PROTOCOL_HEADER.test(name)) };
  if (type === 'sse') {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- The package asks for the deprecated transport.
    const transport = new SSEClientTransport(new URL(url), { requestInit });
    return { transport, close: () => transport.close() };
  }
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
  return {
    transport,
    async close() {
      await waitAtMost(
        END_SESSION_TIMEOUT_MS,
        transport.terminateSession().catch(() => undefined),
      );
      await transport.close();
    },
  };
}
