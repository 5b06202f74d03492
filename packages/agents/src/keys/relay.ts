import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@farero/base';
import type { Destination, Forward } from './forward.ts';

/** The real value behind a stand-in. */
export interface Secret {
  /** By lower-case header name, the text that precedes the secret, such as `Bearer `. */
  headers: Readonly<Record<string, string>>;
  /** The query parameter in which it is sent. */
  parameter?: string;
  read(): string | Promise<string>;
  /** Called when the server has answered 401 to it. */
  onRefused?: () => void;
}

/** Codex takes this answer as a reason to use plain HTTP, and does not try again. */
const NO_WEBSOCKETS = 'HTTP/1.1 426 Upgrade Required\r\nConnection: close\r\nContent-Length: 0\r\n\r\n';

export function newStandIn(): string {
  return `farero-stand-in-${randomBytes(24).toString('hex')}`;
}

/** A server on loopback that passes an agent's requests to one destination, with real keys in place of stand-ins. */
export class KeyRelay {
  readonly #destination: Destination;
  readonly #secrets: ReadonlyMap<string, Secret>;
  /** With no secret but the login in the address, the stand-in is the start of each path. */
  readonly #prefix: string;
  readonly #server: Server;
  #forward: Promise<Forward> | undefined;

  /** `secrets` are by stand-in. */
  static async open(destination: Destination, secrets: ReadonlyMap<string, Secret>): Promise<KeyRelay> {
    const relay = new KeyRelay(destination, secrets);
    await once(relay.#server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  private constructor(destination: Destination, secrets: ReadonlyMap<string, Secret>) {
    this.#destination = destination;
    this.#secrets = secrets;
    this.#prefix = secrets.size === 0 ? `/${newStandIn()}` : '';
    // Idle connections stay open, because a request fails if it arrives just as one closes.
    this.#server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
      this.#serve(request, response).catch((error: unknown) =>
        refuse(response, 502, `could not reach ${destination.url.host}: ${messageOf(error)}`),
      );
    });
    this.#server.on('upgrade', (_request, socket) => {
      socket.on('error', () => undefined).end(NO_WEBSOCKETS, () => socket.destroy());
    });
    // A failed accept must not crash the engine. The agent sees it as a failed request.
    this.#server.on('error', () => undefined);
  }

  /** The base URL for the agent. It has the destination's path. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${this.#prefix}${this.#basePath}`;
  }

  /** Loads the proxy libraries and the certificates, which is slow, ahead of the first request. That reports a failure. */
  prepare(): void {
    this.#loadForward().catch(() => undefined);
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  get #basePath(): string {
    return this.#destination.url.pathname.replace(/\/+$/, '');
  }

  #loadForward(): Promise<Forward> {
    return (this.#forward ??= import('./forward.ts').then(({ forwardTo }) => forwardTo(this.#destination)));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const swaps = [...this.#secrets].flatMap(([standIn, secret]) =>
      findReplacers(standIn, secret, request).map((put) => ({ put, secret })),
    );
    if (this.#prefix ? !request.url?.startsWith(`${this.#prefix}/`) : swaps.length === 0) {
      refuse(response, 401, 'takes only requests with the stand-in for the key.');
      return;
    }
    request.url = request.url?.slice(this.#prefix.length);
    // The answer to TRACE repeats the request's headers.
    if (request.method === 'TRACE' || !isBelow(this.#basePath, splitTarget(request).path)) {
      refuse(response, 403, "passes on only requests to the model's endpoint.");
      return;
    }
    try {
      for (const { put, secret } of swaps) put(await secret.read());
    } catch (error) {
      refuse(response, 401, `has no key: ${messageOf(error)}`);
      return;
    }
    const forward = await this.#loadForward();
    if (response.destroyed) return;
    await forward(request, response);
    if (response.statusCode === 401) for (const { secret } of swaps) secret.onRefused?.();
  }
}

/**
 * Returns, for each place that holds the stand-in, a function that puts the secret there. Only an exact value in an
 * expected place counts, because a server may echo a malformed or misplaced key back to the agent.
 */
function findReplacers(
  standIn: string,
  { headers, parameter }: Secret,
  request: IncomingMessage,
): ((value: string) => void)[] {
  const places = Object.entries(headers)
    .filter(([header, prefix]) => request.headers[header] === prefix + standIn)
    .map(([header, prefix]) => (value: string): void => {
      request.headers[header] = prefix + value;
    });
  if (parameter === undefined) return places;
  const pair = `${parameter}=${standIn}`;
  if (!splitTarget(request).pairs.includes(pair)) return places;
  // As Codex does, this takes the value to be percent-encoded already, and escapes only what a URL cannot hold.
  const putInQuery = (value: string): void => {
    const { path, pairs } = splitTarget(request);
    const query = pairs.map((other) => (other === pair ? `${parameter}=${value}` : other)).join('&');
    request.url = path + new URL(`http://localhost?${query}`).search;
  };
  return [...places, putInQuery];
}

function splitTarget({ url = '' }: IncomingMessage): { path: string; pairs: string[] } {
  const [path = ''] = url.split('?');
  return { path, pairs: url.slice(path.length + 1).split('&') };
}

/** On a shared gateway, another path can belong to another customer. */
function isBelow(basePath: string, path: string): boolean {
  return `${path}/`.startsWith(`${basePath}/`) && !/(\.|%(25)*2e){2}/i.test(path);
}

/** The body has a shape that every vendor's client shows as an error message. */
function refuse(response: ServerResponse, status: number, reason: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { code: status, message: `farero's key relay ${reason}` };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
}
