import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, FareroError } from '@farero/base';
import { openFrontEnd } from '@farero/sdk';
import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.ts';
import { RunCache } from './run-cache.ts';
import { onWarning } from './warnings.ts';

export interface ConsoleServer {
  /** The address, with the access token in its path. */
  url: string;
  close(): void;
}

/** Listens on loopback. With no port, on any that is free. */
export async function serveConsole(port = 0): Promise<ConsoleServer> {
  const farero = openFrontEnd({ onWarning });
  // This opens the store, so that a broken one is reported in the terminal.
  await farero.runs.list({ engine: 'local', limit: 0 });
  const server = createServer();
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    farero.close();
  };
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    close();
    const message = `Port ${port} cannot be used (${String(codeOf(cause))}).`;
    const hint = 'Give another, or leave out --port.';
    throw new FareroError('unavailable', 'port-unavailable', message, { hint, cause });
  }

  const access = {
    port: (server.address() as AddressInfo).port,
    token: randomBytes(24).toString('base64url'),
  };
  const context = { farero, runCache: new RunCache(farero) };
  const listener = getRequestListener(createApp(context, access).fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void listener(request, response));
  return { url: `http://127.0.0.1:${access.port}/${access.token}/`, close };
}
