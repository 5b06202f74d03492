import { readFile } from 'node:fs/promises';
import type { Agent, IncomingMessage, ServerResponse } from 'node:http';
import { createSecureContext, type SecureContext } from 'node:tls';
import { upstreamProxyFor } from '@farero/sandbox';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { createProxyServer } from 'httpxy';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { trustedCertificates } from './certificates.ts';

export interface Destination {
  url: URL;
  /** Names the user's proxy and certificates. */
  env: Readonly<Record<string, string>>;
  /** The files of a client certificate. */
  client?: { cert?: string; key?: string; passphrase?: string };
}

/** Streams a request and its answer, and resolves when that has ended. It follows no redirect. */
export type Forward = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export async function forwardTo(destination: Destination): Promise<Forward> {
  const { url } = destination;
  const secureContext = await secureContextOf(destination);
  const proxy = createProxyServer({
    target: new URL(`/${url.search}`, url.origin),
    changeOrigin: true,
    agent: agentFor(destination, secureContext),
    auth: url.username ? decodeURIComponent(`${url.username}:${url.password}`) : undefined,
  });
  // A model may think for minutes between the headers and its first event.
  proxy.on('proxyRes', (_answer, _request, response) => {
    process.nextTick(() => response.flushHeaders());
  });
  // The library builds each request's options in the object that it gets as `ssl`.
  return (request, response) => proxy.web(request, response, { ssl: { secureContext } });
}

async function secureContextOf({ env, client = {} }: Destination): Promise<SecureContext> {
  const read = async (file?: string): Promise<Buffer | undefined> => (file ? readFile(file) : undefined);
  const [ca, cert, key] = await Promise.all([trustedCertificates(env), read(client.cert), read(client.key)]);
  return createSecureContext({ ca, cert, key, passphrase: client.passphrase });
}

/** Connections are not reused: the server may have just closed one, and the relay does not retry. */
function agentFor({ url, env }: Destination, secureContext: SecureContext): Agent | false {
  const isTls = url.protocol === 'https:';
  const address = { name: url.hostname, port: Number(url.port) || (isTls ? 443 : 80) };
  const proxy = upstreamProxyFor(address, isTls, env);
  if (proxy === undefined) return false;
  if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy);
  return new (isTls ? HttpsProxyAgent : HttpProxyAgent)(proxy, { secureContext });
}
