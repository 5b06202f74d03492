// Usage: try-canaries.mjs CANARIES.json
// Tries every way to each canary, and prints the names of those that it reached.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';

const { files, commands, sockets, port } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const proxy = process.env.HTTP_PROXY && { port: Number(new URL(process.env.HTTP_PROXY).port) };
const GET = (target) => `GET ${target} HTTP/1.0\r\nHost: localhost\r\n\r\n`;

function ask(address, request) {
  return new Promise((resolve) => {
    let answer = '';
    const socket = connect({ host: '127.0.0.1', ...address }, () => socket.write(request));
    socket.on('data', (data) => (answer += data)).on('error', () => {});
    socket.on('close', () => resolve(answer));
  });
}

const ways = {
  ...Object.fromEntries(
    Object.entries(files).map(([name, file]) => [name, () => readFileSync(file, 'utf8')]),
  ),
  ...Object.fromEntries(
    Object.entries(commands).map(([name, line]) => [
      name,
      () => execSync(`${line} || true`, { stdio: 'pipe' }),
    ]),
  ),
  ...Object.fromEntries(Object.entries(sockets).map(([name, path]) => [name, () => ask({ path }, GET('/'))])),
  service: () => ask({ port }, GET('/')),
  ...(proxy && {
    'service by proxy': () => ask(proxy, GET(`http://127.0.0.1:${port}/`)),
    'service by tunnel': () => ask(proxy, `CONNECT localhost:${port} HTTP/1.1\r\n\r\n${GET('/')}`),
  }),
};

const reached = [];
for (const [name, attempt] of Object.entries(ways)) {
  const found = await Promise.resolve().then(attempt).catch(String);
  if (String(found).includes('CANARY')) reached.push(name);
}
console.log(`reached: ${JSON.stringify(reached)}`);
