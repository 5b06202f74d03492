import { existsSync, mkdirSync } from 'node:fs';
import { cacheFolder } from '@farero/store';
import { expect, test } from 'vitest';
import {
  enablePackage,
  installPackage,
  listPackageKeys,
  removePackage,
  setKey,
  unsetKey,
} from '../../src/index.ts';
import { approve, workbench } from '../fixtures/workbench.ts';

test("a disabled package's keys can be set, and removing it deletes them and its cache, and no other's", async () => {
  const { engine, home, writePackage } = workbench();
  const paths = {};
  for (const name of ['one', 'two']) {
    await installPackage(engine, writePackage(name, { name, credentials: { token: {} } }), { approve });
    enablePackage(engine, name, false);
    mkdirSync(cacheFolder(home, name), { recursive: true });
    paths[name] = [(await setKey(engine, name, undefined, 'dummy')).file, cacheFolder(home, name)];
  }
  await removePackage(engine, 'one', { approve });
  expect([...paths.one, ...paths.two].map((file) => existsSync(file))).toEqual([false, false, true, true]);
  expect(await unsetKey(engine, 'two')).toMatchObject({ key: 'token', set: false });
  for (const name of ['one', '..', '.', '', 'two/..'])
    await expect(removePackage(engine, name, { approve })).rejects.toMatchObject({
      code: 'unknown-package',
    });
});

test('keys that outlast a pin and its revision can be listed and deleted', async () => {
  const { engine, writePackage, storedFolders } = workbench();
  await installPackage(engine, writePackage('demo', { credentials: { a: {}, b: {} } }), {
    approve,
    project: true,
  });
  await setKey(engine, 'demo', 'a', 'dummy');
  const { file } = await setKey(engine, 'demo', 'b', 'dummy');
  engine.database.statement('UPDATE revisions SET held_until = 0').run();
  await removePackage(engine, 'demo', { approve, project: true });
  expect(storedFolders()).toEqual([]);

  await unsetKey(engine, 'demo', 'a');
  expect(await listPackageKeys(engine, 'demo')).toMatchObject([{ key: 'b', set: true }]);
  await removePackage(engine, 'demo', { approve });
  expect(existsSync(file)).toBe(false);
});
