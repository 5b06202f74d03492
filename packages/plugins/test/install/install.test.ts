import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { listInstallations } from '@farero/store';
import { execaNode } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  configurePackage,
  installPackage,
  openAllPackages,
  openPackage,
  openRevision,
  snapshotSource,
  updatePackage,
} from '../../src/index.ts';
import { approve, failureOf, searchCommand, workbench } from '../fixtures/workbench.ts';

describe('installing', () => {
  test('shows a review, and keeps the files that were reviewed', async () => {
    const { engine, writePackage, write } = workbench();
    const source = writePackage('demo', {
      commands: { search: searchCommand },
      credentials: { apiKey: { required: true, maxBytes: 100 } },
      roles: { lead: { readOnly: true } },
      workflows: { solo: { title: 'Solo', roles: ['lead'] } },
      files: { 'search.mjs': '// reviewed' },
    });
    const swapAndApprove = vi.fn(async () => (write('demo/search.mjs', '// swapped'), true));
    const { digest } = await installPackage(engine, 'demo', { approve: swapAndApprove });

    expect(swapAndApprove.mock.calls[0][0]).toMatchObject({
      name: 'demo',
      digest,
      files: 2,
      commands: [{ name: 'search' }],
      keys: [{ name: 'apiKey', required: true }],
      dataDestinations: ['example.com'],
      roles: [{ name: 'lead', readOnly: true }],
      workflows: [{ name: 'solo' }],
    });
    expect(listInstallations(engine.database)).toMatchObject([
      { name: 'demo', version: '1.0.0', digest, source, enabled: true },
    ]);
    const { folder } = await openPackage(engine, 'demo');
    expect(readFileSync(path.join(folder, 'search.mjs'), 'utf8')).toBe('// reviewed');
  });

  test('without approval leaves nothing', async () => {
    const { engine, writePackage, storedFolders } = workbench();
    const error = await failureOf(
      installPackage(engine, writePackage('demo'), { approve: async () => false }),
    );
    expect(error).toMatchObject({
      status: 'refused',
      code: 'approval-needed',
      hint: expect.stringContaining('--yes'),
    });
    expect([...listInstallations(engine.database), ...storedFolders()]).toEqual([]);
  });

  test('the same files again asks nothing and changes nothing; other files need update', async () => {
    const { engine, writePackage } = workbench();
    await installPackage(engine, writePackage('demo'), { approve });
    const before = listInstallations(engine.database);
    expect(await installPackage(engine, 'demo', { approve: async () => false })).toMatchObject({
      changed: false,
    });
    const error = await failureOf(
      installPackage(engine, writePackage('demo', { version: '2.0.0' }), { approve }),
    );
    expect(error).toMatchObject({
      code: 'already-installed',
      hint: expect.stringContaining('plugins update demo'),
    });
    expect(listInstallations(engine.database)).toEqual(before);
  });

  test.each([
    ['http://localhost/demo.tgz', 'refused', 'unsupported-source'],
    ['demo.tgz', 'usage', 'no-such-folder'],
    ['..', 'refused', 'home-in-source'],
    ['absent', 'usage', 'no-such-folder'],
    ['', 'usage', 'no-such-folder'],
    ['broken', 'invalid', 'invalid-package'],
  ])('from %j is %s', async (source, status, code) => {
    const { engine, write, storedFolders } = workbench();
    write('broken/plugin.json', '{');
    expect(await failureOf(installPackage(engine, source, { approve }))).toMatchObject({ status, code });
    expect(storedFolders()).toEqual([]);
  });

  test('many times at once gives one installation', async () => {
    const { engine, writePackage, storedFolders } = workbench();
    const source = writePackage('demo');
    const results = await Promise.all(
      Array.from({ length: 6 }, () => installPackage(engine, source, { approve })),
    );
    expect(results.filter(({ changed }) => changed)).toHaveLength(1);
    expect(storedFolders()).toHaveLength(1);
  });

  test('does not replace what was installed during its review', async () => {
    const { engine, writePackage } = workbench();
    const rival = () => installPackage(engine, writePackage('rival', { version: '2.0.0' }), { approve });
    const error = await failureOf(installPackage(engine, writePackage('demo'), { approve: rival }));
    expect(error.code).toBe('changed-meanwhile');
    expect(listInstallations(engine.database)).toMatchObject([{ version: '2.0.0' }]);
  });

  test('works after a killed attempt, whose leftovers go once they are old', async () => {
    const { engine, home, writePackage } = workbench();
    const source = writePackage('demo');
    const child = execaNode(path.join(import.meta.dirname, '../fixtures/hang-at-review.ts'), [source], {
      nodeOptions: ['--import', 'tsx'],
      env: { FARERO_HOME: home.folder },
      reject: false,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    await child.getOneMessage();
    child.kill('SIGKILL');
    await child;

    expect(await installPackage(engine, source, { approve })).toMatchObject({ changed: true });
    const [leftover] = readdirSync(home.scratch);
    utimesSync(path.join(home.scratch, leftover), 0, 0);
    await snapshotSource(engine, source);
    expect(readdirSync(home.scratch)).toEqual([]);
  });
});

describe('updating', () => {
  const config = { depth: { type: 'integer', minimum: 1, maximum: 9 } };

  test('moves to the new revision and keeps the old one', async () => {
    const { engine, writePackage } = workbench();
    const first = await installPackage(engine, writePackage('demo'), { approve });
    writePackage('demo', { version: '2.0.0' });
    const previous = { digest: first.digest, source: first.source };
    expect(await updatePackage(engine, 'demo', { approve })).toMatchObject({
      version: '2.0.0',
      changed: true,
      previous,
    });
    expect(await updatePackage(engine, 'demo', { approve })).toMatchObject({ changed: false, previous });
    expect((await openRevision(engine, first.digest)).package.version).toBe('1.0.0');
  });

  test.each([
    ['approval is withheld', {}, { approve: async () => false }, /not approved/],
    [
      'the check throws',
      {},
      { check: ({ next }) => Promise.reject(new Error(`No ${next.version}`)) },
      /No 2.0.0/,
    ],
    ['the source is another package', { name: 'other' }, {}, /holds other, not demo/],
    [
      'a saved value is out of range',
      { config: { depth: { ...config.depth, maximum: 3 } } },
      {},
      /--unset depth/,
    ],
    ['a saved field is gone', { config: {} }, {}, /--unset depth/],
  ])('changes nothing when %s', async (_name, next, options, words) => {
    const { engine, writePackage, storedFolders } = workbench();
    await installPackage(engine, writePackage('demo', { config }), { approve });
    await configurePackage(engine, 'demo', { set: { depth: '5' } });
    const before = [listInstallations(engine.database), storedFolders()];

    const source = writePackage('next', { version: '2.0.0', config, ...next });
    const error = await failureOf(updatePackage(engine, 'demo', { source, approve, ...options }));
    expect(`${error.message} ${error.hint}`).toMatch(words);
    expect([listInstallations(engine.database), storedFolders()]).toEqual(before);
  });

  test('may add a required field, which can only be set afterwards', async () => {
    const { engine, writePackage } = workbench();
    await installPackage(engine, writePackage('demo'), { approve });
    writePackage('demo', { config: { depth: { ...config.depth, required: true } } });
    expect(await updatePackage(engine, 'demo', { approve })).toMatchObject({ changed: true });
  });
});

describe('opening', () => {
  test('an unknown name suggests the nearest', async () => {
    const { engine, writePackage } = workbench();
    await installPackage(engine, writePackage('demo'), { approve });
    expect(await failureOf(openPackage(engine, 'dmeo'))).toMatchObject({
      status: 'usage',
      hint: 'Did you mean demo?',
    });
    expect(await failureOf(openRevision(engine, '../..'))).toMatchObject({ code: 'unknown-revision' });
  });

  test('a snapshot is a revision, and is not installed', async () => {
    const { engine, writePackage } = workbench();
    const pinned = await snapshotSource(engine, writePackage('demo'));
    rmSync(pinned.source, { recursive: true });
    expect(await openRevision(engine, pinned.digest)).toEqual(pinned);
    expect(listInstallations(engine.database)).toEqual([]);
  });

  test('a missing revision does not hide the others', async () => {
    const { engine, writePackage } = workbench();
    for (const name of ['a', 'b']) await installPackage(engine, writePackage(name, { name }), { approve });
    rmSync((await openPackage(engine, 'a')).folder, { recursive: true });
    expect(await openAllPackages(engine)).toMatchObject({
      packages: [{ name: 'b' }, { bundled: true }, { bundled: true }],
      damaged: [{ name: 'a', error: { code: 'revision-damaged' } }],
    });
  });

  test('an edited revision is refused until it is installed again', async () => {
    const { engine, writePackage, write } = workbench();
    await installPackage(engine, writePackage('demo', { files: { 'a.md': 'original' } }), { approve });
    const file = path.join((await openPackage(engine, 'demo')).folder, 'a.md');
    write(file, 'edited');
    expect(await failureOf(openPackage(engine, 'demo'))).toMatchObject({ code: 'revision-damaged' });
    await installPackage(engine, 'demo', { approve });
    expect(readFileSync(file, 'utf8')).toBe('original');
  });
});
