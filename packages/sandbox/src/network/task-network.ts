import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { hasMounts } from '../platform.ts';
import type { Environment } from '../process/environment.ts';
import { AllowedHosts, canonical, type Address } from './allowed-hosts.ts';
import { NamespaceHelper } from './namespace-helper.ts';
import type { ProxyOptions } from './proxy.ts';
import { splice } from './splice.ts';

/** Above the ports that Linux hands out by itself, so that a program inside is unlikely to want it. */
const PROXY_PORT = 61_128;
/** The engine's descriptors are shared by every task. */
const MAX_CONNECTIONS = 512;
/** An agent chooses the refused names, and each is stored. */
const MAX_REFUSALS = 32;

export interface NetworkOptions extends Partial<Pick<ProxyOptions, 'onRefused' | 'connectToTask'>> {
  /** Entries of `hosts` that the person or their settings gave, and the engine's own ports. */
  hosts: string[];
  /** farero's defaults. One that resolves to a private address is refused. */
  usualHosts?: string[];
  /** Whether `connect` will be called. The helper then stays alive in the sandbox. */
  takesConnections?: boolean;
}

/** The only way out of one sandbox: a proxy, and each allowed port of this machine at its own address. */
export class TaskNetwork {
  /** The hosts that were refused, as entries of `hosts` that would allow them. */
  readonly refused = new Set<string>();
  /** What answers on the sandbox's loopback. The proxy is the first. */
  readonly addresses: [Address, ...Address[]];
  /** Its command has to run inside the new network namespace before `attach` can resolve. */
  readonly helper: NamespaceHelper;
  readonly #options: ProxyOptions;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();
  #proxy: Promise<(socket: Socket) => void> | undefined;

  /** `env` names the person's own proxy, if they have one. */
  static async open(options: NetworkOptions, env: Environment): Promise<TaskNetwork> {
    if (hasMounts()) return new TaskNetwork(options, env);
    // macOS has no network namespaces, so the proxy takes a real port.
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const network = new TaskNetwork(options, env, (server.address() as AddressInfo).port);
    network.#serve(server, network.addresses[0]);
    return network;
  }

  private constructor(options: NetworkOptions, env: Environment, proxyPort = PROXY_PORT) {
    const allowed = new AllowedHosts(options.hosts, options.usualHosts ?? []);
    const services = new Map(allowed.loopback.map((one) => [`${canonical(one.name)}:${one.port}`, one]));
    let port = proxyPort;
    while (services.has(`localhost:${port}`)) port += 1;
    this.addresses = [{ name: '127.0.0.1', port }, ...services.values()];
    this.helper = new NamespaceHelper(this.addresses, { stays: options.takesConnections ?? false });
    const onRefused = (host: string): void => {
      if (this.refused.has(host) || this.refused.size >= MAX_REFUSALS) return;
      this.refused.add(host);
      options.onRefused?.(host);
    };
    this.#options = { allowed, env, onRefused, connectToTask: options.connectToTask };
  }

  get proxyUrl(): string {
    return `http://127.0.0.1:${this.addresses[0].port}`;
  }

  /** Serves the sandbox that `child` started. Resolves with whether its ports are open. */
  attach(child: ChildProcess): Promise<boolean> {
    return this.helper.receive(child, (server, address) => this.#serve(server, address));
  }

  /** Connects to what the sandbox serves on its own loopback. Undefined if nothing listens there. */
  connect(port: number): Promise<Socket | undefined> {
    return this.helper.connect(port);
  }

  close(): void {
    for (const server of this.#servers.splice(0)) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #serve(server: Server, address: Address): void {
    this.#servers.push(server);
    server.maxConnections = MAX_CONNECTIONS;
    // A connection that cannot be accepted fails for the program that made it.
    server.on('error', () => undefined);
    server.on('connection', (socket) => {
      this.#track(socket).allowHalfOpen = address !== this.addresses[0];
      if (address === this.addresses[0]) void this.#giveToProxy(socket);
      else splice(socket, this.#track(connectTo(address)));
    });
  }

  /** Many tasks never use the proxy, so its library loads with the first connection. */
  async #giveToProxy(socket: Socket): Promise<void> {
    this.#proxy ??= import('./proxy.ts').then(({ createProxy }) => createProxy(this.#options));
    await this.#proxy.then(
      (accept) => accept(socket.setNoDelay()),
      () => socket.destroy(),
    );
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on('error', () => undefined).on('close', () => this.#sockets.delete(socket));
  }
}

function connectTo({ name, port }: Address): Socket {
  return connect({ host: name.replace(/^\[|\]$/g, ''), port, autoSelectFamily: true, allowHalfOpen: true });
}
