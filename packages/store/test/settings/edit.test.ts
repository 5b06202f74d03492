import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { editSettings, loadSettings } from '../../src/index.ts';
import { race, startChild } from '../fixtures/processes.ts';
import { failureOf, temporary } from '../fixtures/temporary.ts';

const maxCost = (value) => ({ path: ['limits', 'maxCost'], value });
const textOf = (file) => readFileSync(file, 'utf8');

test('creates the file, in a private home', async () => {
  const { home, repo } = temporary();
  await editSettings(home.settingsFile, 'user', [
    maxCost(5),
    { path: ['config', '__proto__', 'a'], value: 1 },
  ]);
  const { user } = await loadSettings(home, repo);
  expect(JSON.stringify(user)).toBe('{"limits":{"maxCost":5},"config":{"__proto__":{"a":1}}}');
  expect(statSync(home.folder).mode & 0o777).toBe(0o700);
  expect(statSync(home.settingsFile).mode & 0o777).toBe(0o600);
  expect(readdirSync(home.folder)).toEqual(['settings.json']);
});

test('writes through a link, and keeps the mode and the byte-order mark', async () => {
  const { at } = temporary({
    'dotfiles/farero.json': '\uFEFF{\r\n\t"limits": { "maxCost": 1 } // low\r\n}\r\n',
  });
  chmodSync(at('dotfiles/farero.json'), 0o640);
  symlinkSync(at('dotfiles/farero.json'), at('settings.json'));
  await editSettings(at('settings.json'), 'user', [maxCost(2)]);
  expect(textOf(at('dotfiles/farero.json'))).toBe('\uFEFF{\r\n\t"limits": { "maxCost": 2 } // low\r\n}\r\n');
  expect(lstatSync(at('settings.json')).isSymbolicLink()).toBe(true);
  expect(statSync(at('settings.json')).mode & 0o777).toBe(0o640);
});

test.each([
  ['one edit is invalid', '{}', [maxCost(2), { path: ['sandbox'], value: 'off' }]],
  [
    'an instructions file is missing',
    '{}',
    [{ path: ['roles', 'a', 'instructionsFile'], value: 'absent.md' }],
  ],
  ['the result is too large to load', '{}', [{ path: ['roles', 'a', 'title'], value: 'x'.repeat(2 ** 20) }]],
  ['the file does not parse', '{"limits": ', [maxCost(2)]],
])('writes nothing when %s', async (_name, before, edits) => {
  const { at } = temporary({ 'repo/farero.json': before });
  const error = await failureOf(() => editSettings(at('repo/farero.json'), 'project', edits));
  expect(error.status).toBe('refused');
  expect(textOf(at('repo/farero.json'))).toBe(before);
});

test("the caller's check sees the result and can stop it", async () => {
  const { home } = temporary({ 'home/settings.json': '{}' });
  const veto = (edited) => Promise.reject(edited);
  const thrown = await failureOf(() => editSettings(home.settingsFile, 'user', [maxCost(2)], veto));
  expect(thrown).toEqual({ user: { limits: { maxCost: 2 } } });
  expect(textOf(home.settingsFile)).toBe('{}');
});

test('an edit can mend a file that is refused', async () => {
  const { home } = temporary({ 'home/settings.json': '{"limits": {"maxCost": -1}}' });
  await editSettings(home.settingsFile, 'user', [maxCost(1)]);
  expect(textOf(home.settingsFile)).toBe('{"limits": {"maxCost": 1}}');
});

test('a project file that links out of the repository is not written', async () => {
  const { at } = temporary({ 'outside.json': '{}' });
  symlinkSync(at('outside.json'), at('repo/farero.json'));
  const error = await failureOf(() => editSettings(at('repo/farero.json'), 'project', [maxCost(1)]));
  expect(error.status).toBe('refused');
  expect(textOf(at('outside.json'))).toBe('{}');
});

test('edits from many processes at once are all kept', async () => {
  const { home, repo } = temporary();
  const editsOf = (i) =>
    Array.from({ length: 5 }, (_, j) => ({ path: ['config', 'p', `k${i}-${j}`], value: j }));
  const outcomes = await race(6, 'edit', (i) => ({ file: home.settingsFile, edits: editsOf(i) }));
  expect(outcomes).toEqual(Array(6).fill('done'));
  expect(Object.keys((await loadSettings(home, repo)).user.config.p)).toHaveLength(30);
});

test('a process killed while editing changes nothing, and its lock expires', async () => {
  const { home } = temporary({ 'home/settings.json': '{ "limits": { "maxCost": 1 } }' });
  const { child, go } = await startChild('hangWhileEditing', { file: home.settingsFile });
  expect(await go()).toBe('locked');
  child.kill('SIGKILL');
  await child;
  utimesSync(`${home.settingsFile}.lock`, 0, 0);
  await editSettings(home.settingsFile, 'user', [maxCost(2)]);
  expect(textOf(home.settingsFile)).toBe('{ "limits": { "maxCost": 2 } }');
});

test('a write that runs out of room half way leaves the old file', async () => {
  const { home } = temporary({ 'home/settings.json': '{}' });
  const edits = [{ path: ['roles', 'a', 'title'], value: 'x'.repeat(900_000) }];
  const { go } = await startChild(
    'edit',
    { file: home.settingsFile, edits },
    { shellSetup: 'ulimit -f 512' },
  );
  expect(await go()).toMatchObject({ status: 'unavailable' });
  expect(textOf(home.settingsFile)).toBe('{}');
  expect(readdirSync(home.folder)).toEqual(['settings.json']);
});

test('works when bundled', async () => {
  const { at, home } = temporary();
  const source = JSON.stringify(path.join(import.meta.dirname, '../../src/settings/edit.ts'));
  writeFileSync(
    at('main.mjs'),
    `import { editSettings } from ${source};
    await editSettings(process.argv[2], 'user', [{ path: ['sandbox'], value: 'auto' }]);`,
  );
  await build({
    input: at('main.mjs'),
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    output: { file: at('edit.mjs'), format: 'esm', codeSplitting: false },
  });
  await execaNode(at('edit.mjs'), [home.settingsFile]);
  expect(JSON.parse(textOf(home.settingsFile))).toEqual({ sandbox: 'auto' });
});
