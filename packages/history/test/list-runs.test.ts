import { lockRun, readEvents } from '@farero/store';
import { expect, test } from 'vitest';
import { copyRun } from '../../../tools/testing/copy-run.ts';
import { seedRuns } from '../../../tools/testing/seed.ts';
import { findRun, listRuns, showRun } from '../src/index.ts';
import { createArchive, used } from './support/archive.ts';

const DAY = 24 * 3_600_000;

test('a run must meet every filter', () => {
  const archive = createArchive();
  const { add, ids } = archive;
  const workspace = { path: '/repo/sub', root: '/repo', gitDirs: [] };
  add('a', { plan: { labels: { team: 'web', pr: '1' }, workspace }, startedAt: Date.UTC(2020, 0, 10) });
  add('b', { plan: { labels: { team: 'web' }, workflow: 'panels/x' }, startedAt: Date.now() - 3 * DAY });
  add('c', { plan: { workflow: 'local' }, report: undefined, startedAt: Date.now() });

  expect(listRuns(archive).map(({ labels, repository }) => [labels, repository])).toEqual([
    [{}, '/projects/shop'],
    [{ team: 'web' }, '/projects/shop'],
    [{ team: 'web', pr: '1' }, '/repo'],
  ]);
  for (const [query, found] of [
    [{ labels: { team: 'web' } }, 'ba'],
    [{ labels: { team: 'web', pr: '1' } }, 'a'],
    [{ labels: { team: "' OR 1 --" } }, ''],
    [{ workflow: 'panel' }, 'a'],
    [{ workflow: 'panels/x' }, 'b'],
    [{ workflow: 'local' }, 'c'],
    [{ status: 'failed' }, 'c'],
    [{ since: '7d' }, 'cb'],
    [{ since: '2 days' }, 'c'],
    [{ since: '2020-01-09' }, 'cba'],
    [{ since: '2020-01-10T01:00+01:00' }, 'cba'],
    [{ since: '2020-01-10 00:01Z' }, 'cb'],
    [{ since: '2999-01' }, ''],
    [{ since: '7d', labels: { team: 'web' }, status: 'completed', search: 'done', sort: 'cost' }, 'b'],
  ]) {
    expect(ids(query).join(''), JSON.stringify(query)).toBe(found);
  }
});

test('sorts put the unknown last and runs at work in their place, and pages follow on', () => {
  const { home, add, ids } = createArchive();
  add('a', { usage: used(30, 1), stepMs: 10 });
  add('b', { stepMs: 30 });
  add('c', { members: [{ report: 'Yes.', usage: used(10, 2) }], stop: 'abandon' });
  add('d', { usage: used(20, 3), stepMs: 20 });
  add('e', { stop: 'abandon' });
  add('f', { stop: 'abandon' });
  const orders = { newest: 'fedcba', oldest: 'abcdef', cost: 'dcafeb', tokens: 'adcfeb', duration: 'bdafec' };
  for (const [sort, order] of Object.entries(orders))
    expect([0, 2, 4].flatMap((offset) => ids({ sort, offset, limit: 2 })).join(''), sort).toBe(order);

  const lock = lockRun(home, 'e');
  expect([ids({ status: 'running' }), ids({ status: 'interrupted', offset: 1, limit: 1 })]).toEqual([
    ['e'],
    ['c'],
  ]);
  lock.release();
});

test("the seeder's copy of a run is listed, searched and shown as the run is", () => {
  const archive = createArchive();
  archive.add('a', { plan: { labels: { team: 'web' } }, members: [{ report: 'Fine.', usage: used(1, 1) }] });
  copyRun(archive.database, 'a', ['b', 'c']);
  expect(archive.ids({ labels: { team: 'web' }, search: 'fine' })).toEqual(['c', 'b', 'a']);
  expect(showRun(archive, 'c')).toEqual({ ...showRun(archive, 'a'), id: 'c', log: expect.any(String) });
  expect(readEvents(archive.database, 'c')).toEqual(readEvents(archive.database, 'a'));
});

test.each([
  [{ since: '30' }, '--since cannot be "30"'],
  [{ since: '2026-02-30' }, '--since cannot be'],
  [{ since: '03/04/2026' }, '--since cannot be'],
  [{ sort: 'id; DROP TABLE runs' }, '--sort cannot be'],
  [{ status: 'done' }, '--status cannot be'],
  [{ limit: -1 }, 'limit cannot be -1'],
  [{ offset: NaN }, 'offset cannot be NaN'],
  [{ search: '"*' }, 'has no word'],
  [{ search: 'a'.repeat(1001) }, '1000 characters'],
])('a bad query is refused with its cause: %#', (query, cause) => {
  expect(() => createArchive().ids(query)).toThrow(
    expect.objectContaining({ code: 'bad-value', message: expect.stringContaining(cause) }),
  );
});

test('lists and names go by index, whatever the number of runs', () => {
  const { home, database } = createArchive();
  const [first] = seedRuns(home.folder, 12);
  const planOf = (work) => {
    const steps = [];
    const statement = (sql) => {
      const read =
        (method) =>
        (...values) => {
          steps.push(...database.statement(`EXPLAIN QUERY PLAN ${sql}`).all(...values));
          return database.statement(sql)[method](...values);
        };
      return { get: read('get'), all: read('all') };
    };
    work({ home, database: { ...database, statement } });
    return steps.map(({ detail }) => detail).join('\n');
  };
  const listing = (query) => planOf((archive) => listRuns(archive, { limit: 5, ...query }));

  // The one scan goes in the list's own order, so it stops at the limit.
  for (const plan of [
    listing({}),
    listing({ sort: 'oldest' }),
    planOf((archive) => findRun(archive, 'last')),
  ])
    expect(plan.match(/SCAN.*|TEMP.*/g)).toEqual(['SCAN runs']);
  for (const query of [
    { status: 'failed' },
    { workflow: 'panel' },
    { workflow: 'panel/audit' },
    { labels: { team: 'web' } },
    { since: '7d' },
  ]) {
    expect(listing(query), JSON.stringify(query)).not.toMatch(/SCAN|TEMP/);
  }
  for (const sort of ['cost', 'tokens', 'duration']) {
    const merge = new RegExp(
      `LEFT\nSCAN runs USING .*INDEX runs_by_${sort}\nRIGHT\nSEARCH .* runs_by_status`,
    );
    expect(listing({ sort })).toMatch(merge);
  }
  const shown = planOf((archive) =>
    expect(showRun(archive, findRun(archive, first.slice(0, 8))).id).toBe(first),
  );
  expect(shown).not.toContain('SCAN');
});
