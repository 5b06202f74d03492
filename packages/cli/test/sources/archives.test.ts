import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { expectGreeting, expectRefusal, serveHttps, writeGreeter } from '../support/sources.ts';

const install = (source) => ['plugins', 'install', source, '--yes'];
const update = (source) => ['plugins', 'update', 'greeter', '--source', source, '--yes'];

async function published() {
  const machine = createMachine();
  const site = await serveHttps(machine);
  const folder = writeGreeter(machine, 'greeter');
  const packed = await machine.ok(['plugins', 'pack', folder, '--out', path.join(site.folder, 'g.tgz')]);
  return { machine, site, folder, packed, at: (file) => `${site.url}/${file}#sha256=${packed.sha256}` };
}

test('a package has one digest as a folder, an archive, a download and a stored revision', async () => {
  const { machine, folder, packed, at } = await published();
  const { digest } = packed;
  expect(await machine.ok(['plugins', 'validate', packed.path])).toMatchObject({ name: 'greeter', digest });
  expect(existsSync(machine.home)).toBe(false);

  expect(await machine.ok(install(at('g.tgz')))).toMatchObject({
    digest,
    source: at('g.tgz'),
    changed: true,
  });
  await expectGreeting(machine);
  expect(await machine.ok(['plugins', 'update', 'greeter'])).toMatchObject({ digest, changed: false });
  for (const source of [packed.path, folder]) {
    expect(await machine.ok(install(source))).toMatchObject({ digest, source });
    await expectGreeting(machine);
  }
  await machine.ok(update(writeGreeter(machine, 'next', { version: '2.0.0' })));
  expect(await machine.ok(update(digest))).toMatchObject({ version: '1.0.0', digest, source: at('g.tgz') });
  await expectRefusal(machine, update(`sha256:${'0'.repeat(64)}`), 2, 'unknown-revision');
});

test('--from takes an address with its checksum, which the plan records', async () => {
  const machine = createMachine();
  const site = await serveHttps(machine);
  const { sha256, digest } = await machine.ok(['plugins', 'pack', EXAMPLE, '--out', `${site.folder}/e.tgz`]);
  const { components } = await machine.ok(['plugins', 'validate', EXAMPLE]);
  const template = `change-review/${components.find(({ kind }) => kind === 'workflow').name}`;
  const source = `${site.url}/e.tgz#sha256=${sha256}`;
  const { plan } = await machine.ok(['workflows', 'plan', template, 'Look.', '--from', source, '--simulate']);
  expect(plan.revision).toBe(digest);
  expect(JSON.stringify(plan)).toContain(source);
  expect((await machine.ok(['plugins', 'list'])).plugins).toEqual([]);
});

test.each([
  ['link', { path: 'package/a', type: 'SymbolicLink', linkpath: 'plugin.json' }],
  ['invalid-path', { path: 'package/../a' }],
  ['name-collision', { path: 'package/PLUGIN.json' }],
  ['package-too-large', { path: 'package/a', size: 2 ** 30 + 1 }],
])('an archive with the fault %s replaces nothing', async (code, entry) => {
  const machine = createMachine();
  await machine.ok(install(writeGreeter(machine, 'greeter')));
  const good = await machine.ok(['plugins', 'pack', 'greeter', '--out', 'good.tgz']);
  const header = Buffer.alloc(512);
  new Header({ type: 'File', size: 0, ...entry }).encode(header);
  const archive = machine.write(
    'bad.tgz',
    gzipSync(Buffer.concat([header, gunzipSync(readFileSync(good.path))])),
  );
  const receipt = await expectRefusal(machine, update(archive), 3, 'invalid-package');
  expect(receipt).toMatchObject({
    diagnostics: [{ code }],
    error: { message: expect.stringContaining(archive) },
  });
});

test('a download follows redirects, and keeps its bytes under a Content-Encoding', async () => {
  const { machine, site, packed, at } = await published();
  site.routes['/latest'] = (response) => response.writeHead(302, { location: '/cdn?token=t' }).end();
  site.routes['/cdn'] = (response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(readFileSync(packed.path));
  expect(await machine.ok(install(at('latest')))).toMatchObject({
    digest: packed.digest,
    source: at('latest'),
  });
});

test('a download that is wrong in any way replaces nothing', async () => {
  const { machine, site, at } = await published();
  await machine.ok(install(writeGreeter(machine, 'old', { version: '0.1.0' })));
  Object.assign(site.routes, {
    '/plain': (response) => response.writeHead(302, { location: site.url.replace('https', 'http') }).end(),
    '/loop': (response) => response.writeHead(302, { location: '/loop' }).end(),
    '/huge': (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).flushHeaders(),
    '/cut': (response) =>
      response.writeHead(200, { 'content-length': 99 }).write('x', () => response.destroy()),
  });
  for (const [source, exitCode, code] of [
    [`${site.url}/g.tgz#sha256=${'0'.repeat(64)}`, 4, 'wrong-checksum'],
    [`${site.url}/g.tgz#sha256=abc`, 2, 'invalid-checksum'],
    [`${site.url}/g.tgz`, 2, 'checksum-needed'],
    [at('absent'), 1, 'download-failed'],
    [at('loop'), 1, 'download-failed'],
    [at('cut'), 1, 'download-failed'],
    [at('plain'), 4, 'not-https'],
    [at('huge'), 4, 'download-too-large'],
  ]) {
    await expectRefusal(machine, update(source), exitCode, code);
  }
  delete machine.env.NODE_EXTRA_CA_CERTS;
  const { error } = await expectRefusal(machine, update(at('g.tgz')), 1, 'download-failed');
  expect(error.message).toContain('certificate');
});

test('a login in an address is refused, and is neither shown nor stored', async () => {
  const { machine, at } = await published();
  const withLogin = at('g.tgz').replace('//', '//me:hush-hush@');
  for (const source of [withLogin, withLogin.replace('https', 'http'), at('g.tgz?access_token=hush-hush')]) {
    const { exitCode, stdout, stderr } = await machine.json(install(source));
    expect(exitCode).toBe(4);
    expect(stdout + stderr).not.toContain('hush');
  }
  const stored = readdirSync(machine.home).filter((file) => file.startsWith('farero.db'));
  expect(stored).toContain('farero.db');
  expect(stored.map((file) => readFileSync(path.join(machine.home, file), 'latin1')).join()).not.toContain(
    'hush',
  );
});
