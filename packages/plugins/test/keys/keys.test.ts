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
  const { context, home, writePackage } = workbench();
  const paths = {};
  for (const name of ['one', 'two']) {
    await installPackage(context, writePackage(name, { name, credentials: { token: {} } }), { approve });
    enablePackage(context, name, false);
    mkdirSync(cacheFolder(home, name), { recursive: true });
    paths[name] = [(await setKey(context, name, undefined, 'dummy')).file, cacheFolder(home, name)];
  }
  await removePackage(context, 'one', { approve });
  expect([...paths.one, ...paths.two].map((file) => existsSync(file))).toEqual([false, false, true, true]);
  expect(await unsetKey(context, 'two')).toMatchObject({ key: 'token', set: false });
  for (const name of ['one', '..', '.', '', 'two/..'])
    await expect(removePackage(context, name, { approve })).rejects.toMatchObject({
      code: 'unknown-package',
    });
});

test('keys that outlast a pin and its revision can be listed and deleted', async () => {
  const { context, writePackage, storedFolders } = workbench();
  await installPackage(context, writePackage('demo', { credentials: { a: {}, b: {} } }), {
    approve,
    project: true,
  });
  await setKey(context, 'demo', 'a', 'dummy');
  const { file } = await setKey(context, 'demo', 'b', 'dummy');
  context.database.statement('UPDATE revisions SET held_until = 0').run();
  await removePackage(context, 'demo', { approve, project: true });
  expect(storedFolders()).toEqual([]);

  await unsetKey(context, 'demo', 'a');
  expect(await listPackageKeys(context, 'demo')).toMatchObject([{ key: 'b', set: true }]);
  await removePackage(context, 'demo', { approve });
  expect(existsSync(file)).toBe(false);
});
