import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { openDatabase, resolveHome } from '../src/index.ts';

function wideHome(mode = 0o755) {
  const home = resolveHome({ FARERO_HOME: emptyFolder() });
  chmodSync(home.folder, mode);
  const at = (name) => path.join(home.folder, name);
  const open = () => {
    const database = openDatabase(home);
    onTestFinished(() => database.close());
  };
  const isWide = (name) => (statSync(at(name)).mode & 0o077) !== 0;
  return { at, open, wideEntries: () => ['.', ...readdirSync(home.folder)].filter(isWide) };
}

test('a wide home folder that holds nothing else is closed', () => {
  const { open, wideEntries } = wideHome();
  open();
  expect(wideEntries()).toEqual([]);
});

test("in a folder that serves another purpose, only farero's entries are closed, old ones too", () => {
  const { at, open, wideEntries } = wideHome();
  writeFileSync(at('notes'), '');
  open();
  writeFileSync(at('settings.json'), '{}');
  mkdirSync(at('plugin-data'));
  // As an earlier release left them, while it still has the database open.
  const old = ['farero.db', 'farero.db-wal', 'farero.db-shm', 'settings.json', 'runs', 'plugin-data'];
  for (const name of [...old, 'notes']) chmodSync(at(name), 0o755);
  open();
  expect(wideEntries()).toEqual(['.', 'notes']);
});

test('a folder like /tmp stays shared, and a new database in it is closed from the start', () => {
  const { open, wideEntries } = wideHome(0o1777);
  open();
  expect(wideEntries()).toEqual(['.']);
});

test("a link's target keeps its mode", () => {
  const { at, open } = wideHome();
  const target = emptyFolder();
  chmodSync(target, 0o755);
  symlinkSync(target, at('cache'));
  open();
  expect(statSync(target).mode & 0o777).toBe(0o755);
});

test('a wide home folder is closed although it has held a key in the keychain, or a compile cache', () => {
  const { at, open, wideEntries } = wideHome();
  for (const name of ['keys', 'key-stamps', 'compile-cache']) mkdirSync(at(name), { mode: 0o755 });
  open();
  expect(wideEntries()).toEqual([]);
});
