import { randomBytes } from 'node:crypto';
import { addAbortListener, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ConversationOptions } from '@farero/agents';
import type { ToolCaller, ToolHost } from './tool.ts';

/** The engine's MCP server for one run. It listens on loopback, and a token says who is calling. */
export class ToolServer {
  readonly #host: ToolHost;
  readonly #callers = new Map<string, ToolCaller>();
  // An agent that reuses a connection just as the server drops it gets ECONNRESET, so none is ever dropped.
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#serve(request, response).catch((error: unknown) => {
      this.#host.log.warn({ err: error }, 'a request to the tool server failed');
      response.destroy();
    });
  });
  #listening: Promise<void> | undefined;
  #url = '';

  constructor(host: ToolHost) {
    this.#host = host;
  }

  listen(): Promise<void> {
    return (this.#listening ??= once(this.#server.listen(0, '127.0.0.1'), 'listening').then(() => {
      this.#url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/mcp`;
    }));
  }

  /** Loads the MCP SDK, which is slow, ahead of the first request. That reports a failure. */
  prepare(): void {
    import('./mcp.ts').catch(() => undefined);
  }

  /** Gives an attempt its token, which is valid until the attempt's signal aborts. */
  register(caller: ToolCaller): ConversationOptions['tools'] {
    const token = randomBytes(32).toString('base64url');
    this.#callers.set(token, caller);
    addAbortListener(caller.signal, () => this.#callers.delete(token));
    return { url: this.#url, token };
  }

  async close(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), 'close');
    this.#server.closeAllConnections();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const caller = this.#callers.get(request.headers.authorization?.replace(/^Bearer +/i, '') ?? '');
    if (caller === undefined)
      return void response.writeHead(401).end('The token is unknown, or its task is over.');
    caller.contact.onRequest();
    // The server is stateless, so it has no stream to offer on GET and no session to DELETE.
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();

    const hungUp = new AbortController();
    response.once('close', () => hungUp.abort());
    const signal = AbortSignal.any([hungUp.signal, caller.signal]);
    const { answer } = await import('./mcp.ts').catch((error: unknown) => {
      // An upgrade may have replaced the file. No agent can work without tools, so the run is left to be resumed.
      this.#host.abandon(error);
      throw error;
    });
    await answer({ host: this.#host, caller, signal }, request, response);
  }
}
