import { existsSync, symlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { loadSettings, parseDuration, resolveHome, settingsFileFor } from '../../src/index.ts';
import { failureOf, temporary } from '../fixtures/temporary.ts';

const roleFrom = (instructionsFile) => JSON.stringify({ roles: { security: { instructionsFile } } });

test('absent files are empty, and nothing is created', async () => {
  const { home, repo } = temporary();
  expect(await loadSettings(home, repo)).toEqual({ user: {}, project: {} });
  expect(existsSync(home.folder)).toBe(false);
});

test("finds the project file from a subfolder, and reads each file's instructions", async () => {
  const { home, at } = temporary({
    'home/settings.json': '{"writable": ["~/.npm"], "roles": {"mine": {"instructionsFile": "~/mine.md"}}}',
    'mine.md': 'Mine.',
    'repo/app/farero.json': roleFrom('../roles/security.md'),
    'repo/app/src/index.js': '',
    'repo/roles/security.md': '\uFEFFFirst.\r\nSecond.',
  });
  expect(await loadSettings(home, at('repo/app/src'))).toEqual({
    user: {
      writable: [at('.npm')],
      roles: { mine: { instructions: 'Mine.', instructionsFile: '~/mine.md' } },
    },
    project: {
      roles: { security: { instructions: 'First.\nSecond.', instructionsFile: '../roles/security.md' } },
    },
    projectFile: at('repo/app/farero.json'),
  });
});

test('a new project file belongs at the top of the repository', async () => {
  const { home, at } = temporary({ 'repo/src/a.js': '' });
  expect(await settingsFileFor(home, at('repo/src'), 'project')).toBe(at('repo/farero.json'));
});

test('a byte-order mark, CRLF, tabs, comments and trailing commas change nothing', async () => {
  const { home, repo } = temporary({
    'repo/farero.json':
      '\uFEFF// Ours\r\n{\r\n\t"$schema": "x", /* a */\r\n\t"limits": {"timeout": "2h",},\r\n}\r\n',
  });
  expect((await loadSettings(home, repo)).project).toEqual({ $schema: 'x', limits: { timeout: '2h' } });
});

test('__proto__ and constructor are ordinary names', async () => {
  const { home, repo } = temporary({
    'repo/farero.json': '{"roles": {"__proto__": {"readOnly": true}, "constructor": {}}}',
  });
  const { roles } = (await loadSettings(home, repo)).project;
  expect(Object.keys(roles)).toEqual(['__proto__', 'constructor']);
  expect(roles.readOnly).toBeUndefined();
});

test.each([
  ['home/settings.json', '"roles": {"a": {"readonly": true}}', /Unknown key "readonly"/, /readOnly/],
  ['home/settings.json', '"limit": {}', /Unknown key "limit"/, /limits/],
  ['home/settings.json', '"limits": {"timeout": "10"}', /timeout cannot be "10"/, /10m/],
  ['home/settings.json', '"limits": {"maxCost": "20"}', /must be a number/, /without quotes/],
  ['home/settings.json', '"sandbox": "off" "x": 1', /Expected a comma/, /Add a comma/],
  ['home/settings.json', '"providers": {"a": {}}', /names no agent/, /profile/],
  ['home/settings.json', '"writable": ["cache"]', /cannot be "cache"/, /absolute/],
  ['home/settings.json', '"plugins": {}', /Only a project file/, /farero.json/],
  ['repo/farero.json', '"roles": {"a/b": {}}', /cannot be "a\/b"/, /letters/],
  ['repo/farero.json', '"bindings": {"skeptic": "a"}', /cannot be "skeptic"/, /PACKAGE\/ROLE/],
  ['repo/farero.json', '"roles": {"a": {"instructions": "", "instructionsFile": "a"}}', /both/, /Keep one/],
  ['repo/farero.json', '"roles": {"a": {"instructionsFile": "a.md"}}', /does not exist/, /Create/],
  ['repo/farero.json', '"providers": {"a": {"command": ["sh"]}}', /cannot name providers/, /settings.json/],
  ['repo/farero.json', '"writable": ["/"]', /cannot make folders writable/, /settings.json/],
  ['repo/farero.json', '"sandbox": "auto"', /only set sandbox to "required"/, /settings.json/],
])('%s with %s is refused, with its line', async (file, member, message, hint) => {
  const { home, repo, at } = temporary({ [file]: `{\n  ${member}\n}` });
  const error = await failureOf(() => loadSettings(home, repo));
  expect(error).toMatchObject({ status: 'refused', code: 'invalid-settings' });
  expect(error.message).toContain(`${at(file)}:2: `);
  expect(error.message).toMatch(message);
  expect(error.hint).toMatch(hint);
});

describe('a project file cannot read', () => {
  test.each([
    '../secret.md',
    'link.md',
    'folder/secret.md',
    '.git/config',
    '~/secret.md',
    '/secret.md',
    'state/key',
    '.env.local',
  ])('%s', async (name) => {
    const { root, repo, at } = temporary({
      'secret.md': 'secret',
      'repo/.git/config': 'token',
      'repo/state/key': 'key',
      'repo/.env.local': 'TOKEN=1',
      'repo/farero.json': roleFrom(name),
    });
    symlinkSync(at('secret.md'), at('repo/link.md'));
    symlinkSync(root, at('repo/folder'));
    const error = await failureOf(() => loadSettings(resolveHome({ FARERO_HOME: at('repo/state') }), repo));
    expect(error.message).toContain("is not among the repository's own files");
  });

  test.each(['outside.json', 'absent.json'])('itself through a link to %s', async (target) => {
    const { home, repo, at } = temporary({ 'outside.json': '{}' });
    symlinkSync(at(target), at('repo/farero.json'));
    expect(await failureOf(() => loadSettings(home, repo))).toMatchObject({ code: 'invalid-settings' });
  });

  test.each([
    ['pipe', /not a regular file/],
    ['large.md', /over the limit of 1 MiB/],
    ['latin1.md', /not UTF-8/],
  ])('%s', async (name, message) => {
    const { home, repo, at } = temporary({
      'repo/farero.json': roleFrom(name),
      'repo/large.md': 'x'.repeat(2 ** 20 + 1),
      'repo/latin1.md': Buffer.from('café', 'latin1'),
    });
    execaSync('mkfifo', [at('repo/pipe')]);
    expect((await failureOf(() => loadSettings(home, repo))).message).toMatch(message);
  });
});

describe('parseDuration', () => {
  test.each([
    ['250ms', 250],
    ['10m', 600_000],
    ['1.5h', 5_400_000],
    ['1h 30m', 5_400_000],
    [' 2 Days ', 172_800_000],
  ])('reads %j', (text, ms) => expect(parseDuration(text)).toBe(ms));

  test.each(['', '10', '0s', '-5m', '1,5h', '1h30', '5 parsecs', 'about 5m', `${'9'.repeat(400)}d`])(
    'refuses %j',
    (text) => expect(() => parseDuration(text)).toThrow(/is not a duration/),
  );
});
