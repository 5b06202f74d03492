import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openDatabase, readOfferedModels, resolveHome, saveOfferedModels } from '../src/index.ts';
import { migrations } from '../src/migrations/index.ts';
import { race, startChild } from './fixtures/processes.ts';
import { failureOf, open, temporary } from './fixtures/temporary.ts';

const countProviders = (database) => database.statement('SELECT count(*) AS n FROM offered_models').get().n;

function tamper(file, sql) {
  const connection = new Sqlite(file);
  connection.exec(sql);
  connection.close();
}

describe('the home folder', () => {
  test('is absolute, and an empty FARERO_HOME counts as unset', () => {
    expect(resolveHome({ FARERO_HOME: 'state' }).database).toBe(path.resolve('state/farero.db'));
    expect(resolveHome({ FARERO_HOME: '' })).toEqual(resolveHome({}));
    expect(resolveHome({}).folder).toContain('farero');
  });

  test('is created on demand, for its owner alone', () => {
    const { home } = temporary();
    expect(existsSync(home.folder)).toBe(false);
    open(home);
    for (const folder of [home.folder, home.revisions, home.runs, home.scratch]) {
      expect(statSync(folder).mode & 0o777).toBe(0o700);
    }
  });
});

describe('opening', () => {
  test('makes every write durable and checks references', () => {
    const database = open(temporary().home);
    const settings = ['journal_mode', 'synchronous', 'foreign_keys'].map((name) =>
      database.statement(`PRAGMA ${name}`).get(),
    );
    expect(settings).toEqual([{ journal_mode: 'wal' }, { synchronous: 2 }, { foreign_keys: 1 }]);
  });

  test('twenty processes can open a new home at once', async () => {
    const { at } = temporary();
    const homes = Array.from({ length: 5 }, (_, i) => resolveHome({ FARERO_HOME: at(`home-${i}`) }));
    const outcomes = await race(20, 'openAndWrite', (i) => ({ homes, name: `provider-${i}` }));
    expect(outcomes).toEqual(Array(20).fill('done'));
    expect(homes.map((home) => countProviders(open(home)))).toEqual(Array(5).fill(20));
  });

  test('migrates an older store and keeps its rows', () => {
    const { home } = temporary();
    mkdirSync(home.folder);
    tamper(
      home.database,
      `${migrations[0]}; PRAGMA user_version = 1; PRAGMA application_id = 0x4652524f;
       INSERT INTO offered_models VALUES ('old', '', '[]', 0)`,
    );
    const database = open(home);
    expect(database.statement('PRAGMA user_version').get()).toEqual({ user_version: migrations.length });
    expect(countProviders(database)).toBe(1);
  });

  test.each([
    ['store-too-new', (file) => tamper(file, 'PRAGMA journal_mode = DELETE; PRAGMA user_version = 999')],
    ['store-foreign', (file) => tamper(file, 'PRAGMA journal_mode = DELETE; PRAGMA application_id = 0')],
    [
      'store-corrupt',
      (file) => writeFileSync(file, 'not a database, but long enough for a header'.repeat(9)),
    ],
    ['store-corrupt', (file) => writeFileSync(file, readFileSync(file).fill(0xff, 100, 4096))],
  ])('refuses with %s and leaves the file untouched', async (code, spoil) => {
    const { home } = temporary();
    openDatabase(home).close();
    spoil(home.database);
    const before = readFileSync(home.database);
    const error = await failureOf(() => openDatabase(home));
    expect(error).toMatchObject({
      status: 'unavailable',
      code,
      message: expect.stringContaining(home.database),
    });
    expect(readFileSync(home.database).equals(before)).toBe(true);
  });

  test.each(['file', 'file/below'])('refuses the home %s', async (name) => {
    const { at } = temporary({ file: '' });
    const error = await failureOf(() => openDatabase(resolveHome({ FARERO_HOME: at(name) })));
    expect(error).toMatchObject({ status: 'unavailable', code: 'home-not-a-folder' });
  });

  test.runIf(process.platform === 'linux')(
    'refuses a home whose parent exists but can hold nothing',
    async () => {
      const { at } = temporary();
      mkdirSync(at('deleted'));
      const handle = openSync(at('deleted'), 'r');
      rmdirSync(at('deleted'));
      const error = await failureOf(() =>
        openDatabase(resolveHome({ FARERO_HOME: `/proc/self/fd/${handle}/home` })),
      );
      closeSync(handle);
      expect(error).toMatchObject({ status: 'unavailable', code: 'home-unwritable' });
    },
  );

  test('refuses an unwritable home', async () => {
    const { root, home } = temporary();
    chmodSync(root, 0o755);
    mkdirSync(home.folder, { mode: 0o555 });
    const { go } = await startChild('openWithoutPrivileges', { home });
    expect(await go()).toMatchObject({ status: 'unavailable', code: 'home-unwritable' });
  });
});

describe('transactions', () => {
  test('a write that throws is undone, with those nested in it', () => {
    const database = open(temporary().home);
    const failure = new Error('stop');
    const work = () => {
      saveOfferedModels(database, 'a', {}, []);
      throw failure;
    };
    expect(() => database.write(work)).toThrow(failure);
    expect(countProviders(database)).toBe(0);
  });

  test('a read keeps its snapshot while another connection writes', () => {
    const { home } = temporary();
    const [reader, writer] = [open(home), open(home)];
    const seen = reader.read(() => {
      const first = countProviders(reader);
      saveOfferedModels(writer, 'a', {}, []);
      return [first, countProviders(reader)];
    });
    expect([...seen, countProviders(reader)]).toEqual([0, 0, 1]);
  });

  test('a full store refuses the write, and takes it once there is room', async () => {
    const database = open(temporary().home);
    const save = () => saveOfferedModels(database, 'big', {}, [{ id: 'x'.repeat(100_000) }]);
    database.statement('PRAGMA max_page_count = 1').get();
    expect(await failureOf(save)).toMatchObject({ status: 'unavailable', code: 'disk-full' });
    database.statement('PRAGMA max_page_count = 100000').get();
    save();
    expect(countProviders(database)).toBe(1);
  });

  test('an open store takes no more writes once a newer release has migrated it', async () => {
    const { home } = temporary();
    const database = open(home);
    tamper(home.database, 'PRAGMA user_version = 999');
    expect(await failureOf(() => saveOfferedModels(database, 'a', {}, []))).toMatchObject({
      code: 'store-too-new',
    });
  });
});

test("offered models are cached until the provider's definition changes, which is not stored", () => {
  const database = open(temporary().home);
  const definition = { command: ['agent'], env: { KEY: 'hunter2' } };
  saveOfferedModels(database, "o'clock", definition, [{ id: 'm1' }]);
  expect(readOfferedModels(database, "o'clock", definition).models).toEqual([{ id: 'm1' }]);
  expect(readOfferedModels(database, "o'clock", { ...definition, command: ['other'] })).toBeUndefined();
  expect(readOfferedModels(database, 'other', definition)).toBeUndefined();
  expect(JSON.stringify(database.statement('SELECT * FROM offered_models').all())).not.toContain('hunter2');
});
