import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, FareroError } from '@farero/base';
import { Context, fareroOf, idToRead, type ContextOptions } from '@farero/sdk';
import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.ts';
import { LatestRun } from './latest-run.ts';

export interface ConsoleServer {
  /** It holds the token. */
  url: string;
  close(): void;
}

/** Listens on loopback. With no port, on any that is free. */
export async function serveConsole({
  port = 0,
  ...options
}: ContextOptions & { port?: number }): Promise<ConsoleServer> {
  // The terminal is not where a page's user looks.
  const sdk = new Context({ ...options, onWarning: undefined });
  const { engine } = sdk;
  // Opens the store, so that a broken one is reported in the terminal.
  const archive = { home: engine.home, database: engine.database };
  const server = createServer();
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    sdk.close();
  };
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    close();
    throw new FareroError(
      'unavailable',
      'port-unavailable',
      `Port ${port} cannot be used (${String(codeOf(cause))}).`,
      {
        hint: 'Give another, or leave out --port.',
        cause,
      },
    );
  }

  const access = {
    port: (server.address() as AddressInfo).port,
    token: randomBytes(24).toString('base64url'),
  };
  const context = {
    farero: fareroOf(sdk),
    archive,
    idToRead: (run: string) => idToRead(sdk, run),
    cwd: engine.cwd,
    latest: new LatestRun(sdk),
  };
  const listener = getRequestListener(createApp(context, access).fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void listener(request, response));
  return { url: `http://127.0.0.1:${access.port}/${access.token}/`, close };
}
