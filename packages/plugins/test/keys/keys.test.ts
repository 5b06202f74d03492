import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { Masker } from '@farero/base';
import { cacheFolder } from '@farero/store';
import { expect, test } from 'vitest';
import {
  changeKey,
  enablePackage,
  installPackage,
  listPackageKeys,
  readServerKeys,
  removePackage,
  setKey,
  unsetKey,
  updatePackage,
} from '../../src/index.ts';
import { openUnverified } from '../../src/revisions/open-package.ts';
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

test('of two saves of one key that began from one version, the second is refused', async () => {
  const { engine, writePackage } = workbench();
  await installPackage(engine, writePackage('demo', { credentials: { token: {} } }), { approve });
  const saves = await Promise.allSettled(
    ['one', 'two'].map((value) => changeKey(engine, 'demo', 'token', { value, seen: 'unset' })),
  );
  const saved = saves.findIndex(({ status }) => status === 'fulfilled');
  expect(saves[1 - saved]).toMatchObject({ reason: { code: 'changed-meanwhile' } });
  expect(readFileSync(saves[saved].value.file, 'utf8')).toBe(['one', 'two'][saved]);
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

test("a server's keys are reviewed and listed, belong to the approved source, and widen access when they move", async () => {
  const { engine, writePackage } = workbench();
  const withServer = (folder, url, headers) => {
    const $schema = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';
    const mcpServers = { api: { type: 'streamable-http', url, headers } };
    return writePackage(folder, { files: { 'mcp.json': JSON.stringify({ $schema, mcpServers }) } });
  };
  const reviews = [];
  const approve = async (review) => reviews.push(review) > 0;
  const read = async () => {
    const pinned = await openUnverified(engine, 'demo');
    return readServerKeys(engine, pinned, pinned.package.mcpServers.api, new Masker());
  };
  const headers = { Authorization: 'Bearer ${TOKEN}' };
  await installPackage(engine, withServer('demo', 'https://a.example', headers), { approve });
  expect(reviews[0]).toMatchObject({ mcpServers: [{ keys: ['TOKEN'] }], keys: [{ name: 'TOKEN' }] });
  expect(await listPackageKeys(engine, 'demo')).toMatchObject([{ key: 'TOKEN', required: true, set: false }]);
  await setKey(engine, 'demo', 'TOKEN', 'dummy');
  expect(await read()).toMatchObject({ values: { TOKEN: 'dummy' }, missing: [] });

  const source = withServer('other', 'https://b.example?k=${MORE}', headers);
  await updatePackage(engine, 'demo', { approve, source });
  expect(reviews[1].changes.widened.map(({ name, change }) => `${name} ${change}`)).toEqual([
    'MORE is new',
    'api is started or reached differently',
    'api now receives the key MORE',
    'api still receives the key TOKEN',
  ]);
  const { values, missing } = await read();
  expect([values, missing[1]]).toEqual([{}, expect.stringMatching(/withheld.*keys set demo TOKEN$/)]);
});
