import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { onTestFinished } from 'vitest';
import { makeCertificate } from '../../../../packages/agents/test/keys/certificate.ts';
import { sendJson } from './mock-model.ts';

/**
 * A proxy on loopback that forwards nothing. It plays each host of `hosts` itself, with that host's request handler.
 * `env` makes an agent use and trust it. `plain` collects the requests that came without TLS.
 */
export async function startVendorProxy(bench, hosts) {
  const { authority, key, cert } = await makeCertificate(bench.root, Object.keys(hosts));
  const endpoint = createSecureServer({ key: bench.read(key), cert: bench.read(cert) }, (request, response) =>
    hosts[request.headers.host](request, response),
  );
  endpoint.on('upgrade', (_, socket) => socket.end('HTTP/1.1 426 Upgrade Required\r\n\r\n'));

  const plain = [];
  const proxy = createServer((request, response) => {
    plain.push(request.url);
    sendJson(response, 502, {});
  });
  proxy.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (!(request.url.replace(/:443$/, '') in hosts)) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    endpoint.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const trust = { NODE_EXTRA_CA_CERTS: authority, CODEX_CA_CERTIFICATE: authority };
  return { plain, env: { HTTP_PROXY: address, HTTPS_PROXY: address, ...trust } };
}

/** Plays only the token endpoint at `url`, which answers with `await issue()`. */
export function startLoginProxy(bench, url, issue) {
  const { hostname, pathname } = new URL(url);
  return startVendorProxy(bench, {
    [hostname]: async (request, response) =>
      request.url === pathname ? sendJson(response, 200, await issue()) : sendJson(response, 404, {}),
  });
}
