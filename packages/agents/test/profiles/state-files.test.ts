import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { linkStateFile, writeStateFile } from '../../src/profiles/state-files.ts';

function folders() {
  const root = emptyFolder();
  const [user, state] = ['user', 'state'].map((name) => path.join(root, name));
  for (const folder of [user, state]) mkdirSync(folder);
  const login = path.join(user, 'auth.json');
  writeFileSync(login, 'old');
  return { user, state, login, own: path.join(state, 'agent') };
}

test('a link in place of the private folder is not followed', async () => {
  const { user, state, own, login } = folders();
  symlinkSync(user, own);
  await linkStateFile(state, 'agent/auth.json', login);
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
