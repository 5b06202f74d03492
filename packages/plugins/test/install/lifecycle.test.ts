import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Engine } from '@farero/store';
import { expect, onTestFinished, test } from 'vitest';
import {
  installPackage,
  listPackages,
  removePackage,
  sweepRevisions,
  updatePackage,
} from '../../src/index.ts';
import { listCurrentPackages } from '../../src/revisions/current.ts';
import { approve, failureOf, searchCommand, workbench } from '../fixtures/workbench.ts';

const key = { maxBytes: 100 };
const apartFrom = (role) => ({ readOnly: true, requires: { independentFrom: [role] } });
const FIRST = {
  commands: { search: { ...searchCommand, readOnly: true } },
  credentials: { old: key },
  roles: { a: apartFrom('b'), b: { readOnly: true, delegation: false }, c: { provider: 'claude' } },
  workflows: { team: { roles: ['a', 'b'] } },
  files: { 'search.mjs': '// one' },
};

async function changesOf(next, edit = (_folder) => {}) {
  const { engine, writePackage } = workbench();
  const files = { ...FIRST.files, 'gone.md': '', 'run.sh': '', 'same.md': 'Same' };
  await installPackage(engine, writePackage('demo', { ...FIRST, files }), { approve });
  edit(writePackage('demo', { ...FIRST, version: '2.0.0', ...next }));
  return (await updatePackage(engine, 'demo', { approve })).review.changes;
}

test('a review names the files that changed, also with the same size or only in mode', async () => {
  const changes = await changesOf({ files: { 'search.mjs': '// two', 'deep/new.md': '' } }, (folder) => {
    rmSync(path.join(folder, 'gone.md'));
    chmodSync(path.join(folder, 'run.sh'), 0o755);
  });
  expect(changes).toMatchObject({
    from: { version: '1.0.0' },
    files: { added: ['deep/new.md'], changed: ['plugin.json', 'run.sh', 'search.mjs'], removed: ['gone.md'] },
    widened: [],
  });
});

test.each([
  [
    'commands',
    {
      commands: {
        search: { ...searchCommand, workspace: 'required', stdin: { credentials: ['old'] } },
        send: { ...searchCommand, dataDestinations: ['example.org'] },
      },
      credentials: { old: key, fresh: key },
    },
    [
      'command search is no longer read-only',
      'command search now runs in the workspace',
      'command search now receives the key old',
      'command send is new',
      'key fresh is new',
      'dataDestination example.org is new',
    ],
  ],
  [
    'roles',
    {
      roles: { a: {}, b: { readOnly: true, delegation: true }, c: { requires: { browser: true } }, d: {} },
      workflows: { team: { roles: ['a', 'b', 'c'] } },
    },
    [
      'role a is no longer read-only',
      'role a is no longer independent of b',
      'role b may now delegate',
      'role c no longer has to run on claude',
      'role c now uses a browser',
      'role d is new, and may write',
      'workflow team now includes c, which may write',
    ],
  ],
  [
    'nothing, when access narrows or the other role declares the independence',
    { commands: {}, roles: { a: { readOnly: true }, b: { ...apartFrom('a'), delegation: false } } },
    [],
  ],
])('widened access: %s', async (_what, next, expected) => {
  const { widened } = await changesOf(next);
  expect(widened.map(({ kind, name, change }) => `${kind} ${name} ${change}`)).toEqual(expected);
});

test('a pin that another command wrote during the review is not replaced', async () => {
  const { engine, writePackage } = workbench();
  const rival = () =>
    installPackage(engine, writePackage('rival', { version: '2.0.0' }), { approve, project: true });
  const error = await failureOf(
    installPackage(engine, writePackage('demo'), { approve: rival, project: true }),
  );
  expect(error.code).toBe('changed-meanwhile');
});

test('a sweep deletes the folder that a killed one left, and nothing that is not a revision', async () => {
  const { engine, home, storedFolders } = workbench();
  for (const name of [`sha256-${'a'.repeat(64)}`, 'notes']) mkdirSync(path.join(home.revisions, name));
  await sweepRevisions(engine);
  expect(storedFolders()).toEqual(['notes']);
});

test('in a home from before approvals, what is installed is approved and runs keep their revision', async () => {
  const { cwd } = workbench().engine;
  const engine = new Engine({ home: path.join(cwd, '../old'), cwd });
  const { home } = engine;
  cpSync(path.join(import.meta.dirname, '../../../../tools/stores/test/homes/3'), home.folder, {
    recursive: true,
  });
  onTestFinished(() => engine.database.close());
  const [folder] = readdirSync(home.revisions);
  const digest = folder.replace('-', ':');
  const settings = { user: {}, project: { plugins: { 'change-review': { source: './x', digest } } } };
  expect(listCurrentPackages(engine, settings)[0].problem).toBeUndefined();

  await removePackage(engine, 'change-review', { approve });
  expect(readdirSync(home.revisions)).toEqual([folder]);
  engine.database.statement('DELETE FROM runs').run();
  expect(await sweepRevisions(engine)).toEqual([digest]);
  expect(readdirSync(home.revisions)).toEqual([]);
});

test('a listing has the titles, and outlives a damaged manifest', async () => {
  const { engine, home, writePackage } = workbench();
  const install = (name, more) => installPackage(engine, writePackage(name, { name, ...more }), { approve });
  await install('plain');
  await install('titled', { displayName: 'A title' });
  const { digest } = await install('damaged', { displayName: 'Lost' });
  rmSync(path.join(home.revisions, digest.replace(':', '-'), 'plugin.json'));
  expect((await listPackages(engine)).map(({ name, displayName }) => [name, displayName])).toEqual([
    ['damaged', undefined],
    ['plain', undefined],
    ['titled', 'A title'],
  ]);
});
