import { spawn } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../tools/testing/listen.ts';
import { openScratch, startConfined, UserEnvironment } from '../src/index.ts';
import { AllowedHosts } from '../src/network/allowed-hosts.ts';
import { NamespaceHelper } from '../src/network/namespace-helper.ts';
import { createProxy } from '../src/network/proxy.ts';
import { isInReach } from '../src/network/reach.ts';
import { upstreamProxyFor } from '../src/network/upstream-proxy.ts';
import { env, temporaryFolder } from './support/files.ts';
import { describeSandboxed, sealedShell } from './support/sandbox.ts';

const hasIpv6 =
  process.platform === 'linux' &&
  Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === '::1');

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** The proxy on a port of its own. Every name resolves to loopback, so that nothing leaves this machine. */
async function openProxy({ listed = [], usual = [], ...more }) {
  const refused = [];
  const accept = createProxy({
    allowed: new AllowedHosts(listed, usual),
    env: {},
    onRefused: (host) => refused.push(host),
    lookup: () => lookup('127.0.0.1', { all: true }),
    ...more,
  });
  const port = await portOf(createServer(accept));
  const get = async (url) => {
    const [response] = await once(request({ port, path: url, agent: false }).end(), 'response');
    return `${response.statusCode} ${await text(response)}`;
  };
  const tunnel = async (target) => {
    const [response, socket] = await once(
      request({ port, method: 'CONNECT', path: target }).end(),
      'connect',
    );
    if (response.statusCode !== 200) return (socket.destroy(), String(response.statusCode));
    socket.write('GET /tunnel HTTP/1.0\r\n\r\n');
    return `200 ${(await text(socket)).split('\r\n\r\n')[1]}`;
  };
  return { refused, get, tunnel };
}

describe('allowed hosts', () => {
  const allowed = new AllowedHosts(
    ['API.Example.test', '*.corp.test', 'db.test:5432', 'localhost:3000'],
    ['usual.test:443'],
  );

  test.each([
    ['api.example.test', 8443, 'any'],
    ['example.test', 443, undefined],
    ['api.example.test.evil.test', 443, undefined],
    ['a.b.corp.test', 443, 'private'],
    ['corp.test', 443, undefined],
    ['evilcorp.test', 443, undefined],
    ['db.test', 5432, 'any'],
    ['db.test', 22, undefined],
    ['127.0.0.1', 3000, 'any'],
    ['[::1]', 3000, 'any'],
    ['127.0.0.2', 3000, undefined],
    ['localhost', 3001, undefined],
    ['usual.test', 443, 'public'],
    ['usual.test', 22, undefined],
  ])('%s:%i may reach: %s', (name, port, reach) => {
    expect(allowed.reachOf({ name, port })).toBe(reach);
  });

  test.each([
    ['203.0.113.9', true, true],
    ['2001:db8::1', true, true],
    ['10.1.2.3', false, true],
    ['172.31.0.1', false, true],
    ['fd00::1', false, true],
    ['::ffff:192.168.0.1', false, true],
    ['127.0.0.53', false, false],
    ['::ffff:127.0.0.1', false, false],
    ['::1', false, false],
    ['0.0.0.0', false, false],
    ['169.254.1.1', false, false],
  ])('%s is public: %s, and private at most: %s', (ip, isPublic, isPrivate) => {
    expect([isInReach(ip, 'public'), isInReach(ip, 'private')]).toEqual([isPublic, isPrivate]);
  });
});

describe('the proxy', () => {
  test('a name that resolves to this machine is refused, unless the person listed that very name', async () => {
    const { url, requests } = await listen((_, response) => response.end('reached'));
    const { port } = new URL(url);
    const proxy = await openProxy({ listed: ['listed.test', '*.wild.test'], usual: ['usual.test'] });
    for (const name of ['usual.test', 'a.wild.test']) {
      expect(await proxy.get(`http://${name}:${port}/`)).toMatch(/^403 .*resolves to a private address/);
      expect(await proxy.tunnel(`${name}:${port}`)).toBe('403');
    }
    expect(requests).toEqual([]);
    expect(await proxy.get(`http://listed.test:${port}/`)).toBe('200 reached');
    expect(await proxy.tunnel(`LISTED.test.:${port}`)).toBe('200 reached');
  });

  test('other spellings of loopback are refused, and named as they would be allowed', async () => {
    const { url, requests } = await listen((_, response) => response.end());
    const { port } = new URL(url);
    const proxy = await openProxy({ listed: ['localhost:1'] });
    for (const name of ['127.1', '0x7f000001', 'localhost.'])
      expect(await proxy.tunnel(`${name}:${port}`)).toBe('403');
    expect(await proxy.get('http://other.test/')).toContain('--allow-host other.test:80');
    expect(await proxy.tunnel('other.test:443')).toBe('403');
    expect(await proxy.tunnel('$(reboot):443')).toBe('400');
    expect(requests).toEqual([]);
    expect([...new Set(proxy.refused)]).toEqual([
      `127.0.0.1:${port}`,
      `localhost:${port}`,
      'other.test:80',
      'other.test',
    ]);
  });

  test("what is allowed goes through the person's own proxy, with its login, and nothing else does", async () => {
    const seen = [];
    const note = ({ method, url, headers }) =>
      seen.push(`${method} ${url} ${headers['proxy-authorization']}`);
    const own = createHttpServer((incoming, response) => (note(incoming), response.end('by proxy')));
    own.on('connect', (incoming, socket) => {
      note(incoming);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      own.emit('connection', socket);
    });
    const address = `http://me:pw@127.0.0.1:${await portOf(own)}`;
    const proxy = await openProxy({
      usual: ['usual.test'],
      env: { HTTP_PROXY: address, https_proxy: address },
    });
    expect([await proxy.get('http://usual.test/a'), await proxy.tunnel('usual.test:443')]).toEqual([
      '200 by proxy',
      '200 by proxy',
    ]);
    expect(await proxy.tunnel('other.test:443')).toBe('403');
    await proxy.tunnel('other.test:443@usual.test:443');
    await proxy.get('http://other.test@usual.test/b');
    expect(seen.splice(3).map((line) => line.split(' ')[1])).toEqual([
      'usual.test:443',
      '/tunnel',
      'http://usual.test/b',
    ]);
    const login = `Basic ${btoa('me:pw')}`;
    expect(seen).toEqual([
      `GET http://usual.test/a ${login}`,
      `CONNECT usual.test:443 ${login}`,
      'GET /tunnel undefined',
    ]);
  });

  test.each([
    ['a.test', '', 'http://proxy.test:1'],
    ['localhost', '', undefined],
    ['a.test', '*', undefined],
    ['x.a.test', 'b.test, .a.test', undefined],
    ['x.a.test', 'a.test:443', undefined],
    ['x.a.test', 'a.test:80', 'http://proxy.test:1'],
    ['xa.test', 'a.test', 'http://proxy.test:1'],
    ['10.1.2.3', '10.0.0.0/8', undefined],
    ['a.test', '10.0.0.0/8', 'http://proxy.test:1'],
  ])('%s with NO_PROXY=%s goes through %s', (name, NO_PROXY, proxy) => {
    expect(upstreamProxyFor({ name, port: 443 }, true, { ALL_PROXY: 'proxy.test:1', NO_PROXY })).toBe(proxy);
  });
});

describeSandboxed("a task's network", () => {
  const onLinux = test.runIf(process.platform === 'linux');

  /** A sandbox that serves its `name` on port 8080 of its own loopback. */
  async function serveInside(name) {
    const network = { hosts: [], takesConnections: true };
    const policy = { user: new UserEnvironment('/', env), readable: [], writable: [], hidden: [], network };
    const code = `http.createServer((_, r) => r.end('${name}')).listen(8080, '127.0.0.1', () => console.log())`;
    const scratch = await openScratch(join(temporaryFolder(), 'scratch'));
    const running = await startConfined(policy, scratch, {
      command: process.execPath,
      args: ['-e', code],
      cwd: '/',
      env,
    });
    onTestFinished(() => running.stop());
    await once(running.stdout, 'data');
    return running;
  }

  onLinux("two tasks serve the same port, and a browser's proxy reaches only its own task's", async () => {
    const [first, second] = await Promise.all([serveInside('first'), serveInside('second')]);
    const browserOf = ({ confinement }) =>
      openProxy({ connectToTask: (port) => confinement.network.connect(port) });
    const [one, two] = [await browserOf(first), await browserOf(second)];
    expect([await one.get('http://localhost:8080/'), await two.tunnel('127.0.0.1:8080')]).toEqual([
      '200 first',
      '200 second',
    ]);

    const { url, requests } = await listen((_, response) => response.end());
    expect(await one.get(url)).toMatch(/^403/);
    await first.stop();
    expect(await one.get('http://localhost:8080/')).toMatch(/^403/);
    expect(requests).toEqual([]);
  });

  test.each(hasIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'])(
    'an allowed port answers at %s, also to a client that has finished sending',
    async (host) => {
      const port = await portOf(
        createServer({ allowHalfOpen: true }, (socket) => {
          let size = 0;
          socket.on('data', ({ length }) => (size += length)).on('end', () => socket.end(String(size)));
        }),
      );
      const code = `net.connect(${port}, '${host}').end(Buffer.alloc(5e6)).pipe(process.stdout)`;
      const { stdout } = await sealedShell(`'${process.execPath}' -e "${code}"`, undefined, {
        network: { hosts: [`127.0.0.1:${port}`] },
      });
      expect(stdout).toBe('5000000');
    },
  );

  onLinux('its ports are not open on the machine, and the program has no way to the engine', async () => {
    const { confinement } = await serveInside('only');
    const [error] = await once(connect(confinement.network.addresses[0].port, '127.0.0.1'), 'error');
    expect(error.code).toBe('ECONNREFUSED');
    // The shell reads the folder through 3.
    expect((await sealedShell('cd /proc/$$/fd; echo ? $NODE_CHANNEL_FD')).stdout).toBe('0 1 2 3\n');
  });
});

test("a sandbox's helper ends if the engine dies before it has taken the ports", async () => {
  const [command, ...args] = new NamespaceHelper([{ name: '127.0.0.1', port: 0 }], { stays: false }).argv;
  // A plain pipe, since Node's own end of the channel would acknowledge each socket.
  const helper = spawn(command, args, {
    env: { NODE_CHANNEL_FD: '3' },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void helper.kill('SIGKILL'));
  await once(helper.stdio[3], 'data');
  helper.stdio[3].destroy();
  expect(await once(helper, 'exit')).toEqual([0, null]);
});
