import { join } from 'node:path';
import { expect, test } from 'vitest';
import { programFolders } from '../../src/toolchains/program-folders.ts';
import { filesShown, homeWith, programs, secrets } from './support.ts';

test.each([
  {
    name: 'a loose script',
    shown: ['code/agent.mjs', 'code/helper.js', 'code/node_modules/a/index.js', 'node_modules/b/index.js'],
    hidden: [
      'code/.env',
      'code/keys.json',
      'code/deploy.sh',
      'code/other/index.js',
      'code/chart.js/.git/config',
    ],
  },
  {
    name: 'a loose script among repositories, beside a package.json',
    shown: ['code/agent.js', 'code/package.json'],
    hidden: ['code/other/.git/config', 'code/other/index.js'],
  },
  {
    name: 'a Python script',
    shown: ['code/agent.py', 'code/helper.py'],
    hidden: ['code/a.js', 'code/a/b.py'],
  },
  {
    name: 'a Node package',
    shown: ['code/agent/bin/agent', 'code/agent/package.json', 'code/agent/prompts/a.md'],
    hidden: ['code/other/index.js'],
  },
  {
    name: 'a program in a prefix under a package.json',
    shown: ['.nvm/versions/v24/bin/node', '.nvm/versions/v24/lib/a'],
    hidden: ['.nvm/package.json', '.nvm/versions/v24/etc/npmrc'],
  },
  {
    name: "a program beside Cargo's login",
    shown: ['.cargo/bin/agent'],
    hidden: ['.cargo/credentials.toml'],
  },
  { name: 'a program in ~/.local/bin', shown: ['.local/bin/agent'], hidden: ['.local/share/keyrings/login'] },
  {
    name: 'a download',
    shown: ['Downloads/agent', 'Downloads/a.so'],
    hidden: ['Downloads/tax.pdf', 'Downloads/lib/a'],
  },
  {
    name: 'Chromium',
    shown: ['a/chrome/chrome', 'a/chrome/icudtl.dat', 'a/chrome/locales/en.pak'],
    hidden: ['a/b'],
  },
  {
    name: 'a macOS application',
    shown: ['A.app/Contents/MacOS/A', 'A.app/Contents/Info.plist'],
    hidden: ['b'],
  },
])('shows what is needed of $name, and nothing beside it', ({ shown, hidden }) => {
  const home = homeWith({ ...programs(...shown), ...secrets(...hidden) });
  const command = ['node', '--flag', join(home, shown[0]), home, join(home, 'missing')];
  expect(filesShown(home, programFolders(command, { HOME: home }))).toEqual(shown.toSorted());
});

test('does not follow a link beside a script out of its folder', () => {
  const home = homeWith(
    { ...programs('code/agent.js'), ...secrets('.ssh/id') },
    { 'code/key.js': '.ssh/id', 'code/node_modules': '.ssh' },
  );
  expect(filesShown(home, programFolders([join(home, 'code/agent.js')], { HOME: home }))).toEqual([
    'code/agent.js',
  ]);
});
