import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { packPackage, unpackArchive, validatePackage } from '../src/index.ts';
import { manifest, packageFolder, skill } from './fixture.ts';
import { tarOf } from './tar-of.ts';

const MANIFEST = { path: 'package/plugin.json', text: JSON.stringify(manifest()) };
const APPLE_DOUBLE = '\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X';
const FILES = {
  'skills/greet/SKILL.md': skill('greet'),
  [`${'deep/'.repeat(60)}${'é'.repeat(100)}.txt`]: 'far',
  '@scope/🙂.txt': 'x'.repeat(512),
  '._notes': 'not from macOS',
  empty: '',
  'run.sh': (file) => writeFileSync(file, 'true\n', { mode: 0o700 }),
};

const newFile = () => path.join(emptyFolder(), 'out.tgz');
function saved(bytes) {
  const file = newFile();
  writeFileSync(file, bytes);
  return file;
}
const archiveOf = (entries) => saved(gzipSync(tarOf(entries)));
const digestOf = async (source) => (await validatePackage(source)).digest ?? 'invalid';

describe('packing', () => {
  test('gives the same bytes whatever the times and permissions, and the digest of the folder', async () => {
    const [one, other] = [packageFolder(FILES), packageFolder({ ...FILES, '.git/HEAD': 'x' })];
    utimesSync(path.join(other, 'empty'), 5, 5);
    chmodSync(path.join(other, 'empty'), 0o600);
    const [first, second] = [await packPackage(one, newFile()), await packPackage(other, newFile())];
    expect(readFileSync(second.path)).toEqual(readFileSync(first.path));
    expect(first.sha256).toBe(createHash('sha256').update(readFileSync(first.path)).digest('hex'));
    expect([await digestOf(one), await digestOf(first.path)]).toEqual([first.digest, first.digest]);
  });

  test("writes what the system's tar reads, with two names of one file as two files", async () => {
    const folder = packageFolder(FILES);
    linkSync(path.join(folder, 'run.sh'), path.join(folder, 'twin.sh'));
    const { path: archive, digest } = await packPackage(folder, newFile());
    const dest = emptyFolder();
    execFileSync('tar', ['xzf', archive, '-C', dest]);
    expect(readdirSync(dest)).toEqual(['package']);
    expect([await digestOf(path.join(dest, 'package')), await digestOf(archive)]).toEqual([digest, digest]);
  });

  test('into the folder itself does not take in the archive', async () => {
    const folder = packageFolder();
    const out = path.join(folder, 'dist', 'sample.tgz');
    const first = await packPackage(folder, out);
    expect(await packPackage(folder, out)).toEqual(first);
    expect(readdirSync(path.dirname(out))).toEqual(['sample.tgz']);
  });

  test.each([{ 'plugin.json': '{' }, { '._a': APPLE_DOUBLE }])(
    '%j keeps the earlier archive',
    async (files) => {
      const out = saved('earlier');
      await expect(packPackage(packageFolder(files), out)).rejects.toMatchObject({ status: 'invalid' });
      expect(readFileSync(out, 'utf8')).toBe('earlier');
    },
  );

  test('never replaces a file that is not named as an archive', async () => {
    const folder = packageFolder({ 'README.md': 'mine' });
    const packing = packPackage(folder, path.join(folder, 'README.md'));
    await expect(packing).rejects.toMatchObject({ code: 'not-an-archive-name' });
  });

  test('keeps the digest for names and sizes around the limits of a tar header', async () => {
    const name = fc
      .tuple(fc.constantFrom('a', 'é', '語'), fc.integer({ min: 1, max: 80 }))
      .map(([c, n]) => c.repeat(n));
    const file = fc.tuple(fc.array(name, { minLength: 1, maxLength: 4 }), fc.nat(1100));
    const property = fc.asyncProperty(fc.array(file, { maxLength: 8 }), async (files) => {
      const contents = files.map(([names, size], index) => [`${names.join('/')}.${index}`, 'x'.repeat(size)]);
      const packed = await packPackage(packageFolder(Object.fromEntries(contents)), newFile());
      expect(await digestOf(packed.path)).toBe(packed.digest);
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });
});

describe('an archive made', () => {
  test.each([
    ['gnu', 'package'],
    ['pax', './package/'],
    ['pax', '.'],
  ])('by tar in %s form from %s has the digest of its folder', async (format, top) => {
    const [folder, parent, archive] = [
      packageFolder({ ...FILES, '.git/HEAD': 'x' }),
      emptyFolder(),
      newFile(),
    ];
    execFileSync('cp', ['-Rp', folder, path.join(parent, 'package')]);
    execFileSync('tar', ['czf', archive, `--format=${format}`, '-C', parent, top]);
    expect(await validatePackage(archive)).toEqual(await validatePackage(folder));
  });

  test('by npm pack has the digest of its folder', async () => {
    const [folder, home] = [
      packageFolder({ 'package.json': { name: 'sample', version: '1.0.0' } }),
      emptyFolder(),
    ];
    const flags = ['--offline', '--no-update-notifier', '--silent', '--pack-destination', home];
    execFileSync('npm', ['pack', ...flags], { cwd: folder, env: { PATH: process.env.PATH, HOME: home } });
    expect(await validatePackage(path.join(home, 'sample-1.0.0.tgz'))).toEqual(await validatePackage(folder));
  });

  test("with macOS's metadata files loses only those", async () => {
    const notes = ['._package', 'package/._plugin.json'].map((name) => ({ path: name, text: APPLE_DOUBLE }));
    const plain = await validatePackage(packageFolder({ 'plugin.json': MANIFEST.text }));
    expect(await validatePackage(archiveOf([...notes, MANIFEST]))).toEqual(plain);
  });
});

describe('an archive is invalid with', () => {
  test.each([
    ['link', [{ path: 'package/a', type: 'SymbolicLink', linkpath: 'plugin.json' }]],
    ['link', [{ path: 'package/a', type: 'Link', linkpath: 'package/plugin.json' }]],
    ['special-file', [{ path: 'package/a', type: 'FIFO' }]],
    ['invalid-archive', [{ path: 'package/a', type: 'SparseFile' }]],
    ['invalid-path', [{ path: '/package/a' }]],
    ['outside-package', [{ path: 'sample-main/a' }]],
    ['name-collision', [{ path: 'package/Plugin.json' }]],
    ['name-collision', [{ path: 'package/./plugin.json' }]],
    ['name-collision', [{ path: 'package/plugin.json/a' }]],
    ['name-collision', [{ path: 'package/\u00e9/a' }, { path: 'package/e\u0301/b' }]],
    ['nonportable-name', [{ path: 'package/nul.txt' }]],
    ['nonportable-name', [{ path: 'package/..\\a' }]],
    ['nonportable-name', [{ path: `package/${'a'.repeat(256)}` }]],
    ['package-too-large', [{ path: 'package/a', size: 2 ** 30 }]],
    [
      'too-many-files',
      Array.from({ length: 50_001 }, (_, n) => ({ path: `package/${n}/`, type: 'Directory' })),
    ],
  ])('%s (%#)', async (code, entries) => {
    const report = await validatePackage(archiveOf([MANIFEST, ...entries]));
    expect(report).toEqual({
      diagnostics: [expect.objectContaining({ severity: 'error', code })],
      components: [],
    });
  });

  test('a path that goes up, which is not written', async () => {
    const parent = emptyFolder();
    const unpacking = unpackArchive(archiveOf([{ path: 'package/../out' }]), path.join(parent, 'dest'));
    await expect(unpacking).rejects.toMatchObject({ details: { diagnostics: [{ code: 'invalid-path' }] } });
    expect(existsSync(path.join(parent, 'out'))).toBe(false);
  });

  const whole = tarOf([MANIFEST]);
  test.each([
    ['zip file', Buffer.from('PK\x03\x04')],
    ['not compressed', whole],
    ['not compressed', Buffer.alloc(0)],
    ['compressed twice', gzipSync(gzipSync(whole))],
    ['cut short', gzipSync(whole).subarray(0, -6)],
    ['not a whole tar', gzipSync(whole.subarray(0, 600))],
    ['checksum', gzipSync('<html>'.repeat(200))],
  ])('other bytes: %s', async (cause, bytes) => {
    const { diagnostics } = await validatePackage(saved(bytes));
    expect(diagnostics).toMatchObject([{ code: 'invalid-archive', message: expect.stringContaining(cause) }]);
  });

  test('a changed byte, or else it is valid: it never throws', async () => {
    const property = fc.asyncProperty(fc.nat(1023), fc.nat(255), async (at, byte) => {
      const report = await validatePackage(saved(gzipSync(Buffer.from(whole).fill(byte, at, at + 1))));
      expect(report.digest === undefined).toBe(
        report.diagnostics.some(({ severity }) => severity === 'error'),
      );
    });
    await fc.assert(property, { seed: 6, numRuns: 100 });
  });
});
