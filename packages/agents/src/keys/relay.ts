import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@farero/base';
import type { Destination, Forward } from './forward.ts';

/** What a stand-in stands for. */
export interface Secret {
  /** From each header in which it is sent, in lower case, to the text before it there, such as `Bearer `. */
  headers: Readonly<Record<string, string>>;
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
    // An agent's request fails if it meets the closing of an idle connection.
    this.#server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
      this.#serve(request, response).catch((error: unknown) =>
        refuse(response, 502, `could not reach ${destination.url.host}: ${messageOf(error)}`),
      );
    });
    this.#server.on('upgrade', (_request, socket) => {
      socket.on('error', () => undefined).end(NO_WEBSOCKETS, () => socket.destroy());
    });
    // A connection that cannot be accepted fails for the agent.
    this.#server.on('error', () => undefined);
  }

  /** Takes the place of the destination's address, and has the same path. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${this.#basePath}`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  get #basePath(): string {
    return this.#destination.url.pathname.replace(/\/+$/, '');
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Only a whole value counts. A server may quote a key that is misspelt, or is in a header that it does not expect.
    const swaps = [...this.#secrets].flatMap(([standIn, secret]) =>
      Object.entries(secret.headers)
        .filter(([header, prefix]) => request.headers[header] === prefix + standIn)
        .map(([header, prefix]) => ({ header, prefix, secret })),
    );
    if (swaps.length === 0) {
      refuse(response, 401, 'takes only requests with the stand-in for the key.');
      return;
    }
    // The answer to TRACE repeats the request's headers.
    if (request.method === 'TRACE' || !isBelow(this.#basePath, request.url ?? '')) {
      refuse(response, 403, "passes on only requests to the model's endpoint.");
      return;
    }
    try {
      for (const { header, prefix, secret } of swaps)
        request.headers[header] = prefix + (await secret.read());
    } catch (error) {
      refuse(response, 401, `has no key: ${messageOf(error)}`);
      return;
    }
    // Its libraries and certificates load with the first request, while listing models makes none.
    this.#forward ??= import('./forward.ts').then(({ forwardTo }) => forwardTo(this.#destination));
    const forward = await this.#forward;
    if (response.destroyed) return;
    await forward(request, response);
    if (response.statusCode === 401) for (const { secret } of swaps) secret.onRefused?.();
  }
}

/** On a shared gateway, another path can belong to another customer. */
function isBelow(basePath: string, target: string): boolean {
  const [path = ''] = target.split('?');
  return `${path}/`.startsWith(`${basePath}/`) && !/(\.|%(25)*2e){2}/i.test(path);
}

/** In a shape that each vendor's client shows as an error's message. */
function refuse(response: ServerResponse, status: number, reason: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { code: status, message: `farero's key relay ${reason}` };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
}
