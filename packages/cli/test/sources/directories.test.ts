import { generateKeyPairSync, sign } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { expectGreeting, expectRefusal, serveHttps, writeGreeter } from '../support/sources.ts';

const UPDATE = ['plugins', 'update', 'greeter', '--yes'];
const install = (source) => ['plugins', 'install', source, '--yes'];

async function setUp() {
  const machine = createMachine();
  const site = await serveHttps(machine);
  const pack = (version) =>
    machine.ok([
      'plugins',
      'pack',
      writeGreeter(machine, 'g', { version }),
      '--out',
      `${site.folder}/g ${version}.tgz`,
    ]);
  const signing = (key = 'keys/team.pem') => [
    'plugins',
    'directory',
    'sign',
    site.folder,
    '--url',
    site.url,
    '--key',
    key,
  ];
  const adding = (key, name = 'team') => [
    'plugins',
    'directory',
    'add',
    name,
    `${site.url}/index.json`,
    '--key',
    `${key.id}=${key.publicKey}`,
  ];
  return { machine, site, pack, signing, adding };
}

/** Writes indexes from the format alone, as another publisher would. */
function publisher(machine, site) {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const raw = publicKey.export({ type: 'spki', format: 'der' }).subarray(-32);
  function publish(index, sent = index) {
    const bytesOf = (fields) => Buffer.from(JSON.stringify({ version: 1, expiresAt: 4e12, ...fields }));
    const signature = sign(null, bytesOf(index), privateKey).toString('base64');
    const signatures = [
      { keyId: 'retired', signature: 'AA==' },
      { keyId: 'main', signature },
    ];
    machine.write(`${site.folder}/index.json`, { payload: bytesOf(sent).toString('base64'), signatures });
  }
  return { key: { id: 'main', publicKey: raw.toString('base64') }, publish };
}

test('a team goes from nothing to a directory that is searched, installed from and updated from', async () => {
  const { machine, site, pack, signing, adding } = await setUp();
  const first = await pack('1.9.0');
  const signed = await machine.ok(signing());
  expect(signed).toMatchObject({ keyCreated: true, url: `${site.url}/index.json` });
  expect(statSync(path.join(machine.work, 'keys/team.pem')).mode & 0o777).toBe(0o600);
  await machine.ok(adding(signed.key));
  expect((await machine.ok(['plugins', 'directory', 'list'])).directories).toEqual([
    { name: 'team', url: signed.url, keys: [signed.key], sequence: signed.sequence },
  ]);
  const source = 'directory:team/greeter';
  expect(await machine.ok(install('greeter'))).toMatchObject({ digest: first.digest, source });
  await expectGreeting(machine);
  await machine.ok([...install('greeter'), '--project']);
  expect(readFileSync(path.join(machine.work, 'farero.json'), 'utf8')).toContain(`#sha256=${first.sha256}`);
  await machine.ok(['plugins', 'remove', 'greeter', '--project', '--yes']);

  const second = await pack('1.10.0');
  await pack('2.0.0-beta.1');
  expect(await machine.ok(signing())).toMatchObject({ keyCreated: false, key: signed.key });
  expect((await machine.ok(['plugins', 'search', 'FRIENDLY', 'greet'])).plugins).toEqual([
    { name: 'greeter', version: '1.10.0', description: 'Says a friendly word.', source },
  ]);
  expect((await machine.ok(['plugins', 'search', 'absent'])).plugins).toEqual([]);
  expect(await machine.ok(UPDATE)).toMatchObject({ digest: second.digest, source });
  expect(await machine.ok([...UPDATE, '--source', 'greeter@1.9.0'])).toMatchObject({
    source: `${source}@1.9.0`,
  });
  // A revision remembers an address that cannot move.
  expect(await machine.ok([...UPDATE, '--source', second.digest])).toMatchObject({
    source: `${site.url}/g%201.10.0.tgz#sha256=${second.sha256}`,
  });

  await machine.ok(['plugins', 'directory', 'remove', 'team']);
  await expectRefusal(machine, install(source), 2, 'unknown-directory');
});

test('a withdrawn version stays withdrawn, and a name alone passes over it', async () => {
  const { machine, pack, signing, adding } = await setUp();
  await pack('1.0.0');
  const bad = await pack('2.0.0');
  await machine.ok(adding((await machine.ok([...signing(), '--withdraw', 'greeter@2.0.0'])).key));
  expect(await machine.ok(install('greeter'))).toMatchObject({ version: '1.0.0' });
  rmSync(bad.path);
  await machine.ok([...signing(), '--withdraw', 'greeter@1.0.0']);
  await expectRefusal(machine, [...UPDATE, '--source', 'greeter@2.0.0'], 4, 'withdrawn');
  await expectRefusal(machine, UPDATE, 4, 'withdrawn');
  expect((await machine.ok(['plugins', 'search'])).plugins).toEqual([]);
});

test('a bad, expired or replayed index replaces nothing', async () => {
  const { machine, site, pack, adding } = await setUp();
  const { key, publish } = publisher(machine, site);
  const entryOf = ({ version, sha256 }) => ({
    id: 'greeter',
    name: 'greeter',
    version,
    digest: 'of another kind',
    source: { url: `${site.url}/g ${version}.tgz`, sha256 },
  });
  const [old, next] = [entryOf(await pack('1.0.0')), entryOf(await pack('2.0.0'))];
  publish({ sequence: 3, entries: [old] });
  await expectRefusal(machine, adding(publisher(machine, site).key), 4, 'bad-signature');
  await expectRefusal(machine, adding({ id: 'main', publicKey: 'short' }), 2, 'invalid-key');
  expect((await machine.ok(['plugins', 'directory', 'list'])).directories).toEqual([]);
  await machine.ok(adding(key));
  publish({ sequence: 5, entries: [old] });
  await machine.ok(install('greeter'));

  const entries = [next];
  for (const [code, ...indexes] of [
    ['bad-signature', { sequence: 9, entries: [old] }, { sequence: 9, entries }],
    ['index-expired', { sequence: 9, entries, expiresAt: 1000 }],
    ['invalid-index', { sequence: '9', entries }],
    [
      'wrong-checksum',
      { sequence: 5, entries: [{ ...next, source: { ...next.source, sha256: old.source.sha256 } }] },
    ],
    ['index-replayed', { sequence: 4, entries }],
  ]) {
    publish(...indexes);
    await expectRefusal(machine, UPDATE, 4, code);
  }
  await expectRefusal(machine, adding(key), 4, 'index-replayed');
  site.routes['/index.json'] = (response) => response.write(Buffer.alloc(8 * 2 ** 20 + 1));
  await expectRefusal(machine, UPDATE, 4, 'download-too-large');
  delete site.routes['/index.json'];

  // No refused index has raised the sequence.
  publish({ sequence: 6, entries });
  expect(await machine.ok(UPDATE)).toMatchObject({ version: '2.0.0' });
});

test('a name must be listed by exactly one directory', async () => {
  const { machine, pack, signing, adding } = await setUp();
  await pack('1.0.0');
  const { key } = await machine.ok(signing());
  for (const name of ['team', 'mirror']) await machine.ok(adding(key, name));
  expect((await expectRefusal(machine, install('greetr'), 2, 'not-listed')).error.hint).toContain('greeter');
  await expectRefusal(machine, install('greeter'), 2, 'ambiguous-source');
  expect(await machine.ok(install('directory:mirror/greeter'))).toMatchObject({ version: '1.0.0' });
});

test('sign neither publishes its key nor replaces one that is mistyped', async () => {
  const { machine, site, pack, signing } = await setUp();
  const codeOf = async (args) => (await machine.json(args)).receipt.error?.code;
  expect(await codeOf(signing())).toBe('no-archives');
  const packed = await pack('1.0.0');
  expect(await codeOf(signing(`${site.folder}/keys/team.pem`))).toBe('key-in-directory');
  expect(existsSync(`${site.folder}/keys`)).toBe(false);

  const { path: index } = await machine.ok(signing());
  const before = readFileSync(index, 'utf8');
  expect(await codeOf(signing('keys/taem.pem'))).toBe('no-such-key');
  expect(await codeOf(signing(machine.write('notes.txt', 'no key')))).toBe('invalid-key');
  expect(await codeOf([...signing(), '--withdraw', 'greeter@9'])).toBe('not-listed');
  machine.write(`${site.folder}/copy.tgz`, readFileSync(packed.path));
  expect(await codeOf(signing())).toBe('duplicate-version');
  expect(readFileSync(index, 'utf8')).toBe(before);
});
