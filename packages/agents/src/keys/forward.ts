import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Agent, IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createSecureContext, type SecureContext } from 'node:tls';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { memoize } from '@farero/base';
import { upstreamProxyFor } from '@farero/sandbox';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { createProxyServer } from 'httpxy';
import { SocksProxyAgent } from 'socks-proxy-agent';
import type { TokenCount } from '../usage/token-count.ts';
import { trustedCertificates } from './certificates.ts';
import { SecretHider, watchSentSecrets } from './hide-secrets.ts';
import { readUsage } from './read-usage.ts';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export interface Destination {
  url: URL;
  /** Names the user's proxy and certificates. */
  env: Readonly<Record<string, string>>;
  /** The files of a client certificate. */
  client?: { cert?: string; key?: string; passphrase?: string };
  /** The secrets that the server must not quote to the agent. */
  secrets(): string[];
  /** Gets the tokens that each answer states. */
  onTokens?: (tokens: TokenCount) => void;
}

/** Streams a request and its answer, and resolves when that has ended. It follows no redirect. */
export type Forward = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Making one parses every trusted certificate, and stops the engine meanwhile. */
const contextsByDigest = new Map<string, SecureContext>();

export async function forwardTo(destination: Destination): Promise<Forward> {
  const { url } = destination;
  const secureContext = await secureContextOf(destination);
  const proxy = createProxyServer({
    target: new URL(`/${url.search}`, url.origin),
    changeOrigin: true,
    headers: { 'accept-encoding': 'identity' },
    selfHandleResponse: true,
    agent: agentFor(destination, secureContext),
    auth: url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined,
  });
  const sentSecrets = new WeakMap<IncomingMessage, ReadonlySet<string>>();
  proxy.on('proxyRes', (answer, request, response) => {
    try {
      passBack(answer, { method: request.method, sent: sentSecrets.get(request) }, response, destination);
    } catch {
      // Node reads some status lines and headers that it refuses to write.
      response.destroy();
    }
  });
  return (request, response) => {
    sentSecrets.set(request, watchSentSecrets(request, destination.secrets()));
    // The library builds each request's options in the object that it gets as `ssl`.
    return proxy.web(request, response, { ssl: { secureContext } });
  };
}

function passBack(
  answer: IncomingMessage,
  { method, sent }: { method?: string; sent?: ReadonlySet<string> },
  response: ServerResponse,
  destination: Destination,
): void {
  const { statusCode = 502, statusMessage = '', headers, headersDistinct } = answer;
  const isSuccess = statusCode < 300;
  const hider = new SecretHider(destination.secrets(), { isSuccess, sent });
  // A server may compress although it was asked not to.
  const decoder = DECODERS.get(headers['content-encoding'] ?? '')?.();
  const dropped = [
    'connection',
    'transfer-encoding',
    ...(decoder ? ['content-encoding', 'content-length'] : []),
  ];
  const passed = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    dropped.includes(name) ? [] : [[name, values.map((value) => hider.hide(value))] as const],
  );
  // A model may think for minutes between the headers and its first event.
  response.writeHead(statusCode, hider.hide(statusMessage), Object.fromEntries(passed)).flushHeaders();
  // A failure destroys every stream, so the agent sees a broken answer.
  const body: Readable = decoder ? pipeline(answer, decoder, () => undefined) : answer;
  pipeline(body, hider.stream(), response, () => undefined);
  // Fetching a stored answer repeats its figures, and costs nothing.
  if (isSuccess && method === 'POST' && destination.onTokens)
    readUsage(body, headers['content-type'], destination.onTokens);
}

async function secureContextOf({ env, client = {} }: Destination): Promise<SecureContext> {
  const read = async (file?: string): Promise<Buffer | undefined> => (file ? readFile(file) : undefined);
  const [ca, cert, key] = await Promise.all([trustedCertificates(env), read(client.cert), read(client.key)]);
  const options = { ca, cert, key, passphrase: client.passphrase };
  const digest = createHash('sha256').update(JSON.stringify(options)).digest('hex');
  return memoize(contextsByDigest, digest, () => createSecureContext(options));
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
