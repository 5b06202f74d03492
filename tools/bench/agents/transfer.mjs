// Usage: transfer.mjs serve
//        transfer.mjs WAY PORT MEGABYTES
// The server prints its port, and sends back each request's body. The client sends that much to it, by the proxy as a
// request or in a tunnel, or to the port itself. It reads more slowly than it sends, and prints the megabytes it got.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';

const [way, port, megabytes] = process.argv.slice(2);
const MEGABYTE = Buffer.alloc(1e6);

if (way === 'serve') {
  const server = createServer((incoming, response) => incoming.pipe(response));
  server.listen(0, '127.0.0.1', () => console.log(/** @type {{ port: number }} */ (server.address()).port));
} else {
  const sending = request({ host: '127.0.0.1', method: 'POST', ...(await route()) });
  Readable.from(Array.from({ length: Number(megabytes) }, () => MEGABYTE)).pipe(sending);
  const [response] = await once(sending, 'response');
  let [size, chunks] = [0, 0];
  for await (const chunk of response) {
    size += chunk.length;
    if (++chunks % 8 === 0) await setTimeout(1);
  }
  console.log(size / 1e6);
  process.exit();
}

/** @returns {Promise<import('node:http').RequestOptions>} */
async function route() {
  const proxy = new URL(process.env.HTTP_PROXY ?? '').port;
  if (way === 'port') return { port };
  if (way === 'request') return { port: proxy, path: `http://127.0.0.1:${port}/` };
  const tunnel = request({ host: '127.0.0.1', port: proxy, method: 'CONNECT', path: `127.0.0.1:${port}` });
  const [, socket] = await once(tunnel.end(), 'connect');
  return { createConnection: () => socket };
}
