// A socket belongs to the network namespace in which it was made, whichever process holds it later. So a short-lived
// Node program inside the sandbox makes the listening sockets and passes them out, and the engine serves them.
import type { ChildProcess } from 'node:child_process';
import { Server, Socket } from 'node:net';
import { canonical, type Address } from './allowed-hosts.ts';

/**
 * Runs before the confined program. It skips an address that it cannot bind, such as `::1` without IPv6. With `stays`,
 * it lives on and connects to the sandbox's ports when the engine asks. Only the IPC channel keeps it alive, so it ends
 * when the engine dies.
 */
const PROGRAM = `
const net = require('node:net');
const { addresses, stays } = JSON.parse(process.argv[1]);
process.channel.ref();
const listen = ({ host, port, index }) => new Promise((done) => {
  const server = net.createServer().unref().on('error', done);
  server.listen({ host, port, ipv6Only: true }, () => process.send({ index }, server, () => server.close(done)));
});
if (stays) process.on('message', ({ id, port }) => {
  const socket = net.connect({ host: 'localhost', port, autoSelectFamily: true }).pause().unref();
  socket.on('connect', () => process.send({ id }, socket)).on('error', () => process.send({ id }));
});
Promise.all(addresses.map(listen)).then(() => process.send({ ready: true }, () => stays || process.exit()));
`;

interface Message {
  index?: number;
  id?: number;
  ready?: true;
}

export class NamespaceHelper {
  /** The helper's command. It needs Node's IPC channel to the engine. */
  readonly argv: string[];
  readonly #addresses: Address[];
  readonly #connecting = new Map<number, (socket: Socket | undefined) => void>();
  #child: ChildProcess | undefined;
  #lastId = 0;

  constructor(addresses: Address[], { stays }: { stays: boolean }) {
    this.#addresses = addresses;
    // With no host, Node listens on every IPv6 address, and a sandbox has only `::1`.
    const sockets = addresses.flatMap(({ name, port }, index) =>
      (canonical(name) === 'localhost' ? ['127.0.0.1', undefined] : [name]).map((host) => ({
        host,
        port,
        index,
      })),
    );
    const order = JSON.stringify({ addresses: sockets, stays });
    this.argv = [process.execPath, '--input-type=commonjs', '--eval', PROGRAM, order];
  }

  /** Gives each listening socket to `serve`. Resolves with whether the helper reported that it is ready. */
  receive(child: ChildProcess, serve: (server: Server, address: Address) => void): Promise<boolean> {
    this.#child = child;
    return new Promise((resolve) => {
      child.on('message', ({ index = -1, id = -1, ready }: Message, handle) => {
        const address = this.#addresses[index];
        if (ready) resolve(true);
        else if (address && handle instanceof Server) serve(handle, address);
        else this.#connecting.get(id)?.(handle instanceof Socket ? handle : undefined);
      });
      child.once('disconnect', () => {
        resolve(false);
        for (const settle of this.#connecting.values()) settle(undefined);
      });
    });
  }

  /** Undefined if nothing listens there, or the helper is gone. */
  async connect(port: number): Promise<Socket | undefined> {
    const [child, id] = [this.#child, ++this.#lastId];
    if (!child?.connected) return undefined;
    const socket = await new Promise<Socket | undefined>((resolve) => {
      this.#connecting.set(id, resolve);
      child.send({ id, port }, (error) => error && resolve(undefined));
    });
    this.#connecting.delete(id);
    return socket?.on('error', () => undefined);
  }
}
