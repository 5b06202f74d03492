import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { createHome, lockRun, openDatabase } from '../src/index.ts';
import { failureOf, open, temporary } from './fixtures/temporary.ts';

const empty = (file) => writeFileSync(file, '');

/** As a process leaves it that is killed before its first migration is committed. */
function withoutTables(file) {
  rmSync(file, { force: true });
  const connection = new Sqlite(file);
  connection.pragma('journal_mode = WAL');
  connection.close();
}

const countRuns = (home) => open(home).statement('SELECT count(*) AS n FROM runs').get().n;

test.each([
  ['emptied', 'runs/0123456789ab/t1', empty],
  ['emptied', 'revisions/sha256-00', empty],
  ['deleted', 'runs/0123456789ab/t1', rmSync],
  ['left without tables', 'revisions/sha256-00', withoutTables],
])('a database that was %s beside %s is refused, until those are moved away', async (_, stored, lose) => {
  const { home, at } = temporary();
  openDatabase(home).close();
  mkdirSync(path.join(home.folder, stored), { recursive: true });
  lose(home.database);
  const contents = () => existsSync(home.database) && readFileSync(home.database, 'hex');
  const before = contents();
  expect(await failureOf(() => openDatabase(home))).toMatchObject({
    code: 'store-corrupt',
    hint: expect.stringContaining('move farero.db, runs and revisions'),
  });
  expect(contents()).toBe(before);

  for (const name of ['runs', 'revisions']) renameSync(home[name], at(`old-${name}`));
  expect(countRuns(home)).toBe(0);
});

test('the log of an emptied database is kept', async () => {
  const { home } = temporary();
  createHome(home);
  mkdirSync(path.join(home.revisions, 'sha256-00'));
  empty(home.database);
  writeFileSync(`${home.database}-wal`, 'the latest commits');
  expect(await failureOf(() => openDatabase(home))).toMatchObject({ code: 'store-corrupt' });
  expect(readFileSync(`${home.database}-wal`, 'utf8')).toBe('the latest commits');
});

test.each([empty, withoutTables])('a home whose creation was cut short opens (%#)', (leave) => {
  const { home } = temporary();
  createHome(home);
  lockRun(home, '0123456789ab').release();
  empty(path.join(home.runs, '.DS_Store'));
  leave(home.database);
  expect(countRuns(home)).toBe(0);
});
