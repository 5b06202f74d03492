import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { snapshotPackage, validatePackage } from '../src/index.ts';
import { extended, link, packageFolder, skill, statuses, validate } from './fixture.ts';

async function snapshot(files) {
  const dest = emptyFolder();
  const report = await snapshotPackage(packageFolder(files), dest);
  return { report, dest, copied: readdirSync(dest, { recursive: true }).sort() };
}

describe('links', () => {
  test('one inside the root is copied as what it points to', async () => {
    const { report, dest } = await snapshot({ 'shared/SKILL.md': skill('a'), 'skills/a': link('../shared') });
    expect(statuses(report, 'skill')).toEqual({ a: 'available' });
    expect(lstatSync(path.join(dest, 'skills/a')).isDirectory()).toBe(true);
    expect(readFileSync(path.join(dest, 'skills/a/SKILL.md'), 'utf8')).toBe(skill('a'));
  });

  test('any link makes a package with the extension invalid, also in a snapshot', async () => {
    const { report } = await snapshot({ 'plugin.json': extended(), a: '', b: link('a') });
    expect(report.diagnostics).toMatchObject([{ severity: 'error', code: 'link', file: 'b' }]);
  });

  test('one that leaves the root costs only what it stands for', async () => {
    const outside = packageFolder({ 'SKILL.md': skill('a') });
    const { report, copied } = await snapshot({
      'mcp.json': link(path.join(outside, 'plugin.json')),
      'skills/a/SKILL.md': link(path.join(outside, 'SKILL.md')),
      'skills/b/SKILL.md': skill('b'),
      'skills/c': link(outside),
    });
    expect(statuses(report, 'skill')).toEqual({ a: 'skipped', b: 'available', c: 'skipped' });
    expect(copied).toEqual(['plugin.json', 'skills', 'skills/b', 'skills/b/SKILL.md']);
  });

  test('a manifest outside the root rejects the package', async () => {
    const report = await validate({ 'plugin.json': link(path.join(packageFolder(), 'plugin.json')) });
    expect(report.diagnostics.at(-1)).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('out of'),
    });
  });

  test('loops, dead ends, pipes and .git are left out; node_modules is not', async () => {
    const { report, copied } = await snapshot({
      '.git/config': '',
      'node_modules/.git': '',
      'node_modules/m.js': '',
      'node_modules/up': link('..'),
      dead: link('absent'),
      git: link('.git/config'),
      pipe: (file) => execFileSync('mkfifo', [file]),
      self: link('self'),
    });
    expect(report.diagnostics.map(({ file }) => file)).toEqual([
      'dead',
      'git',
      'node_modules/up',
      'pipe',
      'self',
    ]);
    expect(copied).toEqual(['node_modules', 'node_modules/m.js', 'plugin.json']);
  });

  test('two folders that link to each other end', async () => {
    const report = await validate({ 'a/b': link('../b'), 'b/a': link('../a') });
    expect(report.diagnostics.map(({ file }) => file)).toEqual(['a/b/a', 'b/a/b']);
  });

  test('the root itself may be reached through one', async () => {
    const via = path.join(emptyFolder(), 'via');
    link(packageFolder({ 'plugin.json': extended() }))(via);
    expect((await validatePackage(via)).diagnostics).toEqual([]);
  });
});

// Other systems cannot hold these files in the first place.
describe.runIf(process.platform === 'linux')('nonportable names', () => {
  test.each(['CON', 'nul.txt', 'a/com1.tar.gz', 'dot.', 'space /a', 'a:b', 'a\\b', 'what?', 'a\nb'])(
    '%j',
    async (name) => {
      const { report, copied } = await snapshot({ [name]: '' });
      expect(report.diagnostics).toMatchObject([{ severity: 'error', code: 'nonportable-name' }]);
      expect(copied).toEqual([]);
    },
  );

  test.each([
    ['README', 'readme'],
    ['Docs/a', 'docs/b'],
    ['caf\u00e9', 'cafe\u0301'],
    ['straße', 'STRASSE'],
  ])('%s beside %s', async (one, other) => {
    expect((await validate({ [one]: '', [other]: '' })).diagnostics).toMatchObject([
      { code: 'name-collision' },
    ]);
  });

  test('names that only resemble those are fine', async () => {
    expect((await validate({ console: '', com10: '', '.hidden': '', 'é 🙂': '' })).diagnostics).toEqual([]);
  });
});

test('a file that cannot be read is an error in the report', async () => {
  const folder = packageFolder({ secret: '' });
  chmodSync(folder, 0o755);
  chmodSync(path.join(folder, 'secret'), 0);
  const user = process.geteuid();
  // No mode keeps root out.
  if (user === 0) process.seteuid(65534);
  const report = await validatePackage(folder).finally(() => process.seteuid(user));
  expect(report.diagnostics).toMatchObject([{ severity: 'error', code: 'unreadable', file: 'secret' }]);
});
