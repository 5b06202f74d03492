import type { LookupAddress } from 'node:dns';
import { lookup as systemLookup } from 'node:dns/promises';
import { Agent, createServer, type IncomingMessage } from 'node:http';
import type { LookupFunction, Socket } from 'node:net';
import { isLoopback, parseHostRule } from '@farero/base';
import {
  RequestError,
  Server,
  type PrepareRequestFunctionOpts,
  type PrepareRequestFunctionResult,
} from 'proxy-chain';
import type { Environment } from '../process/environment.ts';
import { entryFor, type Address, type AllowedHosts } from './allowed-hosts.ts';
import { isInReach, type Reach } from './reach.ts';
import { splice } from './splice.ts';
import { upstreamProxyFor } from './upstream-proxy.ts';

const MAX_HOST_LENGTH = 253;

export interface ProxyOptions {
  allowed: AllowedHosts;
  /** Names the person's own proxy, if they have one. */
  env: Environment;
  onRefused: (host: string) => void;
  /** Connects to another sandbox's loopback. Undefined if nothing listens there. */
  connectToTask?: (port: number) => Promise<Socket | undefined>;
  lookup?: (name: string) => Promise<LookupAddress[]>;
}

/** An HTTP proxy that reaches only the allowed hosts. It does not listen: give each connection to the result. */
export function createProxy(options: ProxyOptions): (socket: Socket) => void {
  const { server } = new Server({
    authRealm: 'farero',
    prepareRequestFunction: (request) => route(request, options),
  });
  return (socket) => void server.emit('connection', socket);
}

async function route(
  { hostname, port, isHttp, request }: PrepareRequestFunctionOpts,
  options: ProxyOptions,
): Promise<PrepareRequestFunctionResult> {
  const rule = hostname.length > MAX_HOST_LENGTH ? undefined : parseHostRule(hostname);
  if (rule === undefined || rule.subdomains || !port) throw new RequestError('That is not a host.', 400);
  const address = { name: rule.name, port };
  pinTarget(request, address, isHttp);
  const reach = options.allowed.reachOf(address);
  if (reach === undefined) {
    const socket = isLoopback(address.name) ? await options.connectToTask?.(port) : undefined;
    if (socket === undefined) throw refuse(address, 'it is not among the allowed hosts', options);
    request.socket.once('close', () => socket.destroy());
    return routeThrough(socket);
  }
  // Behind a proxy, this machine may have no name server at all.
  const upstreamProxyUrl = upstreamProxyFor(address, !isHttp, options.env);
  if (upstreamProxyUrl !== undefined) return { upstreamProxyUrl };
  return { dnsLookup: await checkAddresses(address, reach, options), httpAgent: new Agent() };
}

/** Rewrites a request to name only the checked address, since an upstream proxy might parse it differently. */
function pinTarget(request: IncomingMessage, { name, port }: Address, isHttp: boolean): void {
  const authority = `${name}:${port}`;
  if (!isHttp) {
    request.url = authority;
    return;
  }
  const { pathname, search } = new URL(request.url ?? '');
  const target = new URL(`http://${authority}${pathname}${search}`);
  request.url = target.href;
  // proxy-chain passes on only the first Host header.
  request.rawHeaders.unshift('Host', target.host);
}

/** Resolves the name once, and returns a lookup that repeats the checked answer. That defeats DNS rebinding. */
async function checkAddresses(
  address: Address,
  reach: Reach,
  options: ProxyOptions,
): Promise<NonNullable<PrepareRequestFunctionResult['dnsLookup']>> {
  const { lookup = (name: string) => systemLookup(name.replace(/^\[|\]$/g, ''), { all: true }) } = options;
  const found = await lookup(address.name).catch((): LookupAddress[] => []);
  const [first] = found;
  if (first === undefined) throw new RequestError(`${address.name} has no address.`, 502);
  if (!found.every((other) => isInReach(other.address, reach)))
    throw refuse(address, 'it resolves to a private address', options);
  const repeat: LookupFunction = (_name, { all }, done) =>
    all ? done(null, found) : done(null, first.address, first.family);
  return repeat as NonNullable<PrepareRequestFunctionResult['dnsLookup']>;
}

function routeThrough(socket: Socket): PrepareRequestFunctionResult {
  // proxy-chain hands a tunnel to a server, as a new connection.
  const tunnel = createServer().removeAllListeners('connection');
  tunnel.on('connection', (client: Socket) => splice(client, socket));
  return {
    customConnectServer: tunnel,
    httpAgent: Object.assign(new Agent(), { createConnection: () => socket }),
  };
}

function refuse(address: Address, reason: string, { onRefused }: ProxyOptions): RequestError {
  const host = entryFor(address);
  onRefused(host);
  const message = `farero's sandbox refused ${host}: ${reason}. The person can allow it with --allow-host ${host}\n`;
  return new RequestError(message, 403);
}
