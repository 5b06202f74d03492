import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { approveFrom, findDataOwner } from '../../src/data/data-owner.ts';
import { installPackage, listPackageKeys, removePackage, setKey, snapshotSource } from '../../src/index.ts';
import { approve, workbench } from '../fixtures/workbench.ts';

const [A, B] = ['a', 'b'].map((digit) => digit.repeat(40));

test.each([
  [`github:acme/tools/demo@${A}`, `github:Acme/Tools/demo@${B}`, true],
  [`github:acme/tools/demo@${A}`, `github:acme/tools/other@${A}`, false],
  [`github:acme/tools@${A}`, `github:fork/tools@${A}`, false],
  ['directory:team/demo@1.0.0', 'directory:team/demo', true],
  ['directory:team/demo', 'directory:other/demo', false],
  [
    `https://a.example/v1.0.0/demo-1.0.0.tgz#sha256=${A}`,
    `https://a.example/v1.1.0/demo-1.1.0.tgz#sha256=${B}`,
    true,
  ],
  ['https://a.example/acme/demo.tgz', 'https://a.example/fork/demo.tgz', false],
  ['https://10.0.0.1/demo.tgz', 'https://10.0.0.2/demo.tgz', false],
  ['/downloads/demo-1.0.0.tgz', '/downloads/demo-2.0.0-rc.1.tgz', true],
  ['/downloads/demo-1.0.0.tgz', '/downloads/demo-1.0.0-fork.tgz', false],
])('%s and %s are one source: %s', async (first, second, isSame) => {
  const { engine, writePackage } = workbench();
  const { name, digest } = await snapshotSource(engine, writePackage('demo'));
  approveFrom(engine.database, { name, digest, source: first });
  const owners = [first, second].map((source) =>
    findDataOwner(engine.database, { name, source, approvedSource: source }),
  );
  expect(owners).toEqual(['demo', isSame ? 'demo' : expect.stringMatching(/^demo@/)]);
});

test('a folder is the same source through a link', async () => {
  const { engine, writePackage } = workbench();
  const link = path.join(engine.cwd, 'link');
  symlinkSync(writePackage('demo', { credentials: { token: {} } }), link);
  await installPackage(engine, link, { approve });
  await setKey(engine, 'demo', 'token', 'dummy');
  await installPackage(engine, writePackage('demo', { version: '2.0.0', credentials: { token: {} } }), {
    approve,
    project: true,
  });
  expect(await listPackageKeys(engine, 'demo')).toMatchObject([{ set: true }]);
});

test('keys that outlast a pin go back to its source, and not to another', async () => {
  const { engine, writePackage } = workbench();
  const [own, other] = ['own', 'other'].map((folder) =>
    writePackage(folder, { credentials: { token: {} }, files: { from: folder } }),
  );
  const options = { approve, project: true };
  await installPackage(engine, own, options);
  await setKey(engine, 'demo', 'token', 'dummy');
  for (const [source, set] of [
    [other, false],
    [own, true],
  ]) {
    engine.database.statement('UPDATE revisions SET held_until = 0').run();
    await removePackage(engine, 'demo', options);
    await installPackage(engine, source, options);
    expect(await listPackageKeys(engine, 'demo')).toMatchObject([{ set }]);
  }
});

test('the review says so when a package takes over keys whose source is not on record', async () => {
  const { engine, writePackage } = workbench();
  engine.database.statement(`INSERT INTO keys VALUES ('demo', 'token', NULL)`).run();
  const { review } = await installPackage(engine, writePackage('demo'), { approve });
  expect(review.diagnostics).toMatchObject([{ code: 'inherits-data' }]);
});
