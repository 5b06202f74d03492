import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { snapshotPackage } from '../src/index.ts';
import { extended, link, manifest, packageFolder, skill, statuses, validate } from './fixture.ts';

const MiB = 2 ** 20;
const numbered = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

test.each([
  ['1 MiB', MiB, (size) => JSON.stringify(manifest()).padEnd(size)],
  ['64 levels', 61, (n) => manifest({ extensions: { x: { y: JSON.parse('['.repeat(n) + ']'.repeat(n)) } } })],
  ['256 entries', 256, (count) => extended({ roles: numbered(count, (n) => [`r${n}`, {}]) })],
  ['16 entries', 16, (count) => extended({ roles: { a: { models: Array(count).fill({ model: 'm' }) } } })],
  ['20000', 20_000, (count) => extended({ instructions: '🙂'.repeat(count) })],
])('a manifest may reach %s, and no more', async (limit, most, make) => {
  expect((await validate({ 'plugin.json': make(most) })).diagnostics).toEqual([]);
  expect((await validate({ 'plugin.json': make(most + 1) })).diagnostics).toMatchObject([
    { severity: 'error', message: expect.stringContaining(limit) },
  ]);
});

test('a SKILL.md over 1 MiB costs only that skill', async () => {
  expect(statuses(await validate({ 'skills/a/SKILL.md': skill('a').padEnd(MiB + 1) }), 'skill')).toEqual({
    a: 'skipped',
  });
});

test('more than 1 GiB is refused before anything is copied', async () => {
  const sparse = (file) => {
    writeFileSync(file, '');
    truncateSync(file, 512 * MiB);
  };
  const dest = emptyFolder();
  const report = await snapshotPackage(packageFolder({ a: sparse, b: sparse }), dest);
  expect(report.diagnostics).toMatchObject([{ code: 'package-too-large' }]);
  expect(readdirSync(dest)).toEqual([]);
});

test('more than 50,000 files are refused, counting those that links multiply', async () => {
  const report = await validate({
    ...numbered(250, (n) => [`real/${n}`, '']),
    ...numbered(199, (n) => [`copy${n}`, link('real')]),
  });
  expect(report.diagnostics).toMatchObject([
    { code: 'too-many-files', message: expect.stringContaining('50000') },
  ]);
});

test('reports only the first 100 errors', async () => {
  const roles = Array.from({ length: 5000 }, (_, n) => `r${n}`);
  expect(
    (await validate({ 'plugin.json': extended({ workflows: { w: { roles } } }) })).diagnostics,
  ).toHaveLength(100);
});
