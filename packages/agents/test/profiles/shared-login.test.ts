import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { shareFiles } from '../../src/profiles/shared-login.ts';
import { writeStateFile } from '../../src/profiles/state-files.ts';

function folders() {
  const root = emptyFolder();
  const [user, state] = ['user', 'state'].map((name) => path.join(root, name));
  for (const folder of [user, state]) mkdirSync(folder);
  const login = path.join(user, 'auth.json');
  writeFileSync(login, 'old');
  return { user, state, login, own: path.join(state, 'agent') };
}

test('shares the files that exist, so that a renewed token reaches the user', async () => {
  const { user, own, login } = folders();
  expect(await shareFiles(user, own, ['auth.json', 'absent.json'])).toEqual([login]);
  writeFileSync(path.join(own, 'auth.json'), 'new');
  expect([readFileSync(login, 'utf8'), readdirSync(own)]).toEqual(['new', ['auth.json']]);
});

test('sharing again undoes a replaced link, and forgets a login that has ended', async () => {
  const { user, own, login } = folders();
  mkdirSync(own);
  writeFileSync(path.join(own, 'auth.json'), 'stale');
  await shareFiles(user, own, ['auth.json']);
  expect(realpathSync(path.join(own, 'auth.json'))).toBe(login);
  rmSync(login);
  expect([await shareFiles(user, own, ['auth.json']), readdirSync(own)]).toEqual([[], []]);
});

test('a link in place of the private folder is not followed', async () => {
  const { user, own, login } = folders();
  symlinkSync(user, own);
  await shareFiles(user, own, ['auth.json']);
  expect([readFileSync(login, 'utf8'), realpathSync(own)]).toEqual(['old', own]);
});

test.each([
  ['the file', 'auth.json', 'auth.json', 'auth.json'],
  ['a folder on the way', 'agent/auth.json', 'agent', '.'],
])('writing does not follow a link in place of %s', async (_, name, link, target) => {
  const { user, state, login } = folders();
  symlinkSync(path.join(user, target), path.join(state, link));
  const file = await writeStateFile(state, name, 'settings');
  expect([readFileSync(file, 'utf8'), readFileSync(login, 'utf8')]).toEqual(['settings', 'old']);
});
