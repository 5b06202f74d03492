import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { sendJson } from './mock-model.ts';

/**
 * A proxy on loopback that forwards nothing. It plays the token endpoint at `url` itself, and answers with `await issue()`.
 * `env` makes an agent use and trust it. `plain` collects the requests that came without TLS.
 */
export async function startLoginProxy(bench, url, issue) {
  const { hostname, pathname } = new URL(url);
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(bench.root, name));
  await bench.launch('openssl', [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert],
    ...['-subj', `/CN=${hostname}`, '-addext', `subjectAltName=DNS:${hostname}`],
  ]);
  const endpoint = createSecureServer(
    { key: bench.read(key), cert: bench.read(cert) },
    async (request, response) =>
      request.url === pathname ? sendJson(response, 200, await issue()) : sendJson(response, 404, {}),
  );

  const plain = [];
  const proxy = createServer((request, response) => {
    plain.push(request.url);
    sendJson(response, 502, {});
  });
  proxy.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (request.url !== `${hostname}:443`) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    endpoint.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  return { plain, env: { HTTP_PROXY: address, HTTPS_PROXY: address, NODE_EXTRA_CA_CERTS: cert } };
}
