import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { digestPackage, hashFile, snapshotPackage, validatePackage } from '../src/index.ts';
import { packageFolder } from './fixture.ts';

const digest = (files) => digestPackage(packageFolder(files));
const withMode = (mode) => (file) => writeFileSync(file, 'x', { mode });
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('has the documented form', async () => {
  const lines = `755 ${sha256('x')} a.b\n644 ${sha256('y')} a/b\n644 ${sha256('{}')} plugin.json\n`;
  expect(await digest({ 'plugin.json': '{}', 'a/b': 'y', 'a.b': withMode(0o700) })).toBe(
    `sha256:${sha256(lines)}`,
  );
});

test('large files are copied whole, and hashed apart when several are read at once', async () => {
  const contents = [randomBytes(5 * 2 ** 20 + 1), randomBytes(2 ** 20)];
  const copies = [emptyFolder(), emptyFolder()];
  await Promise.all(
    copies.map((copy, index) => snapshotPackage(packageFolder({ big: contents[index] }), copy)),
  );
  expect(await Promise.all(copies.map((copy) => hashFile(path.join(copy, 'big'))))).toEqual(
    contents.map(sha256),
  );
});

test('changes with a path, a content or the executable bit', async () => {
  const variants = [{ a: 'x' }, { b: 'x' }, { a: 'y' }, { a: withMode(0o755) }, { a: 'x', b: '' }];
  expect(new Set(await Promise.all(variants.map(digest))).size).toBe(variants.length);
});

test('ignores other modes, .git and the Unicode form of names', async () => {
  expect(await digest({ 'e\u0301': withMode(0o400), '.git/HEAD': '' })).toBe(await digest({ '\u00e9': 'x' }));
});

test('a snapshot has the report of its source, and keeps the executable bit', async () => {
  const folder = packageFolder({ 'bin/run': withMode(0o500) });
  const dest = path.join(emptyFolder(), 'new');
  expect(await snapshotPackage(folder, dest)).toEqual(await validatePackage(folder));
  expect(statSync(path.join(dest, 'bin/run')).mode & 0o777).toBe(0o755);
});

test("a snapshot's digest is that of the copy, though the source keeps changing", async () => {
  const [folder, dest] = [packageFolder({ log: '' }), emptyFolder()];
  let change = setImmediate(function grow() {
    appendFileSync(path.join(folder, 'log'), 'x');
    change = setImmediate(grow);
  });
  const report = await snapshotPackage(folder, dest).finally(() => clearImmediate(change));
  expect(report.digest).toBe(await digestPackage(dest));
  expect(report.digest).not.toBe(await digestPackage(folder));
});

test('a snapshot overwrites nothing', async () => {
  const dest = packageFolder({ 'plugin.json': 'mine' });
  await expect(snapshotPackage(packageFolder(), dest)).rejects.toMatchObject({ code: 'folder-not-empty' });
  expect(readFileSync(path.join(dest, 'plugin.json'), 'utf8')).toBe('mine');
});
