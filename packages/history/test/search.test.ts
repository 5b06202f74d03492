import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Journal, hashText, readEvents } from '@farero/store';
import { decide, replay } from '@farero/workflows';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyRun } from '../../../tools/testing/copy-run.ts';
import { seedLargeRun, seedPlan, seedRuns } from '../../../tools/testing/seed.ts';
import { listRuns, prepareSearch } from '../src/index.ts';
import { createArchive } from './support/archive.ts';

const HOMES = path.join(import.meta.dirname, '../../../tools/stores/test/homes');

test('words are found as people type them', () => {
  const { add, ids } = createArchive();
  add('a', {
    plan: { objective: 'Fix the Café in Łódź, Straße 5' },
    members: [{ report: 'parseHTTPRequest() in src/net/http_client.ts:42 ignores MAX_RETRIES' }],
    report: 'データベースの移行に失敗しました。数据库迁移 데이터베이스를 Ошибка 🚀',
  });
  add('b', { plan: { objective: 'Do NOT touch it' }, report: 'The client is near src and net. 移動' });
  const found = {
    a: `cafe CAFÉ cafe\u0301 lodz STRASSE parseHTTPRequest parsehttprequest HttpRequest request retries max_retries
      ./src/net/http_client.ts http_client.ts:42 net/http ignor 移行 ﾃﾞｰﾀ 迁移 데이터 ошибка 🚀 "cafe" -cafe cafe*`,
    b: 'NOT AND NEAR( 移動',
    ba: 'client 移',
    '': 'words:cafe net/src 行移 テータ afe part',
  };
  for (const [runs, searches] of Object.entries(found))
    for (const search of searches.split(/\s+/)) expect(ids({ search }).join(''), search).toBe(runs);
  expect(ids({ search: 'cafe - retries 失敗' })).toEqual(['a']);
  expect(ids({ search: 'cafe OR touch' })).toEqual([]);
  expect(ids({ search: ' ' })).toEqual(['b', 'a']);
});

test('any text finds the report that holds it', () => {
  const { add, ids, database } = createArchive();
  const unit = fc.oneof(
    fc.constantFrom(...'"*^:(){}+-\\\0 aZ9é移'),
    fc.string({ unit: 'grapheme', maxLength: 1 }),
  );
  const texts = fc
    .sample(fc.string({ unit, maxLength: 20 }), { seed: 7, numRuns: 150 })
    .map((text) => `${text} x`);
  database.write(() => texts.forEach((report, index) => add(`r${index}`, { report })));
  texts.forEach((search, index) => expect(ids({ search }), JSON.stringify(search)).toContain(`r${index}`));
});

test('a report that comes after a search is found by the next', () => {
  const { add, ids, database } = createArchive();
  add('a', { members: [{ report: 'Early.' }], stop: 'abandon' });
  expect([ids({ search: 'early' }), ids({ search: 'late' })]).toEqual([['a'], []]);

  const [plan, report] = [seedPlan(), hashText('Late.')];
  const input = { type: 'turnEnded', task: 't1', attempt: 1, message: report.ref };
  const decision = decide(plan, replay(plan, readEvents(database, 'a')), input, 1000);
  Journal.takeOver(database, 'a').append({ ...decision, texts: [report] });
  expect(ids({ search: 'early late' })).toEqual(['a']);
});

test('a backlog of many transactions is indexed whole, and the next search writes nothing', () => {
  const { home, database, ids } = createArchive();
  seedLargeRun(home.folder, 600);
  seedRuns(home.folder, 210);
  expect(ids({ search: 'review' })).toHaveLength(211);
  expect(database.statement(`SELECT count(*) AS n FROM run_words('defect')`).get().n).toBe(599);
  const readOnly = { home, database: { ...database, write: () => expect.unreachable() } };
  expect(listRuns(readOnly, { search: 'file-598.ts' })).toHaveLength(1);
});

test('searches that are prepared at once let other work in, and index each text once', async () => {
  const { home, database } = createArchive();
  const [id] = seedRuns(home.folder, 1);
  copyRun(
    database,
    id,
    Array.from({ length: 700 }, (_, index) => `copy${index}`),
  );
  const indexed = () => database.statement(`SELECT count(*) AS n FROM run_words('review')`).get().n;
  const meanwhile = setImmediate().then(indexed);
  await Promise.all([prepareSearch({ home, database }), prepareSearch({ home, database })]);
  expect(await meanwhile).toBeLessThan(701);
  expect(indexed()).toBe(701);
});

test("a deleted run's words and labels do not pass to the run that gets its number", () => {
  const { add, ids, database } = createArchive();
  add('a', { report: 'Kept.' });
  add('b', { report: 'Gone.', plan: { labels: { old: 'yes' } } });
  expect(ids({ search: 'gone' })).toEqual(['b']);
  database.statement(`DELETE FROM runs WHERE id = 'b'`).run();
  add('c', { report: 'New.' });
  expect(['kept', 'gone', 'new'].map((search) => ids({ search }))).toEqual([['a'], [], ['c']]);
  expect(ids({ labels: { old: 'yes' } })).toEqual([]);
});

test.each(readdirSync(HOMES))('the runs of a store of version %s can be searched', (version) => {
  const archive = createArchive(path.join(HOMES, version));
  expect(listRuns(archive, { search: 'it stands', status: 'completed' })).toMatchObject([
    { repository: expect.stringMatching(/\/work$/), labels: {} },
  ]);
  expect(archive.ids({ search: 'one defect', workflow: 'change-review', sort: 'cost' })).toHaveLength(2);
});
