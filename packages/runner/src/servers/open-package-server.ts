import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { McpServer, RemoteServer } from '@farero/manifest';
import { prepareStdioServer, type PinnedPackage } from '@farero/plugins';
import { findProgram, programFolders, type Confinement } from '@farero/sandbox';
import type { Home } from '@farero/store';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Link } from './link.ts';
import { openProcess } from './open-process.ts';

/** The client's own headers must win, and the SDK would let configured ones replace some. */
const PROTOCOL_HEADER =
  /^(mcp-session-id|mcp-protocol-version|last-event-id|accept|content-type|content-length|transfer-encoding|connection|host)$/i;
const FAREWELL_MS = 1000;

/** A stdio server can reach what its role can, and the package's data folder. */
export async function openPackageServer(
  home: Home,
  pinned: PinnedPackage,
  server: McpServer,
  confinement: Confinement | undefined,
): Promise<Link> {
  if (server.type !== 'stdio') return openRemote(server);
  const { command, args, cwd, env, root, data } = await prepareStdioServer(home, pinned, server);
  // On the user's PATH and not the package's, since the sandbox is opened up for the program's folder.
  const program = findProgram(command, process.env);
  if (program === undefined)
    throw new Error(
      `${server.command} is not ${path.isAbsolute(command) ? 'an executable file' : 'on the PATH'}.`,
    );
  const programs = path.isAbsolute(command) ? [] : programFolders([program]);
  // Launchers such as npx install into a cache, and the user's own is read-only in the sandbox.
  const cache = path.join(data, '.cache');
  return openProcess(() => ({
    command: program,
    args,
    cwd,
    env: { XDG_CACHE_HOME: cache, npm_config_cache: path.join(cache, 'npm'), ...env },
    confinement: confinement && {
      ...confinement,
      writable: [...confinement.writable, data],
      readable: [...confinement.readable, root, ...programs],
    },
  }));
}

/** Both transports refuse a redirect or an endpoint at another origin, which keeps the headers from it. */
function openRemote({ type, url, headers = {} }: RemoteServer): Link {
  const requestInit = { headers: Object.entries(headers).filter(([name]) => !PROTOCOL_HEADER.test(name)) };
  if (type === 'sse') {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- The package asks for the deprecated transport.
    const transport = new SSEClientTransport(new URL(url), { requestInit });
    return { transport, end: () => transport.close() };
  }
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
  return {
    transport,
    async end() {
      const told = transport.terminateSession().catch(() => undefined);
      await Promise.race([told, setTimeout(FAREWELL_MS, undefined, { ref: false })]);
      await transport.close();
    },
  };
}
