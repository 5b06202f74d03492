import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { loadPackage, validatePackage } from '../src/index.ts';
import { manifest, packageFolder, skill, statuses, validate } from './fixture.ts';

test('reads a manifest, whatever its version string says', async () => {
  const report = await validate({ 'plugin.json': manifest({ version: 'next', description: 'Café' }) });
  expect(report).toMatchObject({
    name: 'sample',
    version: 'next',
    diagnostics: [],
    package: { description: 'Café' },
  });
});

test.each([
  ...['', 'Big', '-a', 'a.', 'a--b', 'a..b', 'a_b', 'a\n', 'a'.repeat(65)].map((name) => [{ name }, '/name']),
  [{ name: undefined }, '/name'],
  [{ $schema: 'https://agent-plugins.org/schemas/2.0.0/plugin.schema.json' }, '/$schema'],
  [{ version: 1 }, '/version'],
  [{ author: { twitter: 'x' } }, '/author/twitter'],
  [{ keywords: [1] }, '/keywords/0'],
  [{ extensions: { 'com.example': 1 } }, '/extensions/com.example'],
])('rejects %j, and discovers nothing', async (change, pointer) => {
  const report = await validate({ 'plugin.json': manifest(change), 'skills/a/SKILL.md': skill('a') });
  expect(report).toEqual({
    components: [],
    diagnostics: [expect.objectContaining({ severity: 'error', pointer })],
  });
});

test.each([
  [{ licence: 'MIT' }, 'Did you mean license?'],
  [{ extensions: [] }, 'Write an object.'],
])('only warns of %j', async (change, fix) => {
  const report = await validate({ 'plugin.json': manifest(change), 'skills/a/SKILL.md': skill('a') });
  expect(report.diagnostics).toMatchObject([{ severity: 'warning', line: 4, fix }]);
  expect(statuses(report, 'skill')).toEqual({ a: 'available' });
});

test("lists another client's extension without checking it", async () => {
  const report = await validate({ 'plugin.json': manifest({ extensions: { 'com.example': { roles: 1 } } }) });
  expect(report.diagnostics).toEqual([]);
  expect(statuses(report, 'extension')).toEqual({ 'com.example': 'unavailable' });
});

test('a folder without a manifest is invalid, and a missing folder is a usage error', async () => {
  const folder = emptyFolder();
  expect((await validatePackage(folder)).diagnostics).toMatchObject([{ code: 'missing-manifest' }]);
  await expect(validatePackage(path.join(folder, 'absent'))).rejects.toMatchObject({ status: 'usage' });
  await expect(validatePackage(path.join(packageFolder(), 'plugin.json'))).rejects.toMatchObject({
    status: 'usage',
  });
});

test('loadPackage gives the package, or throws its diagnostics', async () => {
  const folder = packageFolder({ 'skills/a/SKILL.md': skill('a') });
  expect(await loadPackage(folder)).toEqual((await validatePackage(folder)).package);
  await expect(loadPackage(packageFolder({ 'plugin.json': '{\n"name" 1}' }))).rejects.toMatchObject({
    status: 'invalid',
    message: expect.stringContaining('plugin.json:2'),
    details: { diagnostics: [{ code: 'invalid-json' }] },
  });
});
