import path from 'node:path';
import { expect, test } from 'vitest';
import { diffRuns, listRuns, runStats, showRun, statsVersion, verifyRun } from '../src/index.ts';
import { createArchive, used } from './support/archive.ts';

const HOMES = path.join(import.meta.dirname, '../../../tools/stores/test/homes');
const COMMIT = '1234567'.padEnd(40, 'f');

const from = (objective, more) => ({ template: { name: 'review', roles: [], objective, ...more } });
const on = (where) => ({ workspace: { path: '/shop', gitDirs: [], commit: COMMIT, ...where } });
const pullRequest = { url: '', repository: 'o/n', number: 7, title: 'Add a cache', body: '' };
const wordless = { ...from('Review it.'), objective: 'Review it.' };

test("a title is the person's own words, or else what the run is about", () => {
  const archive = createArchive();
  const long = 'Be careful. '.repeat(100);
  const cases = [
    [{ ...from(long), objective: `${long}\n\nMind\n  the cache.` }, 'Mind the cache.'],
    [{ ...from('Do <it> now.'), objective: 'Do <b> tags now.' }, '<b> tags'],
    [{ ...from('In `<p>`, do <it>; test <it>.'), objective: 'In `<p>`, do a; b; test a; b.' }, 'a; b'],
    [{ ...from('Do <it> now.'), objective: 'Do nothing.' }, 'Do nothing.'],
    [{ objective: `${'x'.repeat(199)}🚀${'y'.repeat(1e6)}` }, `${'x'.repeat(199)}…`],
    [{ objective: 'Mine.', pullRequest, repeats: 'r0' }, 'Mine.', 'Rerun of r0 · #7 Add a cache'],
    [
      { objective: 'More.', continues: { run: 'r1' }, ...on({ branch: 'b' }) },
      'More.',
      'Follow-up of r1 · b at 1234567',
    ],
    [{ objective: 'JSON lines', fixes: 'r2', continues: { run: 'r2' } }, 'Fix the findings of run r2'],
    [wordless, 'Review it.'],
    [{ ...wordless, pullRequest, ...on({ head: COMMIT }) }, '#7 Add a cache'],
    [{ ...wordless, ...on({ head: 'v2', branch: 'main' }) }, 'v2 at 1234567: Review it.'],
    [{ ...wordless, ...on({ head: COMMIT }), repeats: 'r0' }, '1234567: Review it.', 'Rerun of r0'],
    [{ ...from(undefined, { defaultObjective: 'Go.' }), objective: 'Go.', pullRequest }, '#7 Add a cache'],
  ];
  cases.forEach(([plan], index) => archive.add(`r${index}`, { plan }));
  expect(listRuns(archive, { sort: 'oldest' }).map(({ title, context }) => [title, context])).toEqual(
    cases.map(([, title, context]) => [title, context]),
  );
  expect(showRun(archive, 'r0').title).toBe('Mind the cache.');
  expect(archive.ids({ search: 'add cache' })).toEqual(['r12', 'r9', 'r5']);

  // A list reads no plan, however large.
  archive.database.statement('DELETE FROM texts').run();
  expect(listRuns(archive)).toHaveLength(cases.length);
});

test('a listing has the findings that stand, the last verdict, and why the run stopped', () => {
  const archive = createArchive();
  const plan = { findings: true };
  const meanwhile = (player) => {
    const send = (input) => player.send({ ...input, ...player.caller('t1') });
    for (const severity of ['low', 'high', 'critical', 'medium'])
      send({ type: 'reportFinding', severity, place: {}, words: player.name('{}') });
    send({ type: 'settleFinding', finding: 'f2', verdict: 'duplicate', of: 'f1' });
    send({ type: 'settleFinding', finding: 'f3', verdict: 'dismissed', reason: player.name('No.') });
    for (const outcome of ['success', 'failure']) send({ type: 'submit', outcome });
  };
  archive.add('found', { plan, meanwhile });
  archive.add('clean', { plan });
  archive.add('cut', { plan, stop: 'pause' });
  archive.add('off');
  const outcomes = listRuns(archive).map(({ standing, verdict, reason }) => [
    standing,
    verdict,
    reason?.code,
  ]);
  expect(outcomes).toEqual([
    [undefined, undefined, undefined],
    [undefined, undefined, 'requested'],
    [{ count: 0 }, undefined, undefined],
    [{ count: 2, worst: 'high' }, 'failure', 'verdict'],
  ]);
});

test('a search finds ids and failures, and a filter takes the bare name of a template', () => {
  const { add, ids } = createArchive();
  add('404abc000001', { members: [{ report: 'Fine.', fallsBack: true }] });
  add('404abd000002', { plan: { workflow: 'other/review' }, stop: 'pause', startedAt: Date.UTC(2020, 0, 2) });
  add('ffffff000003', { plan: { workflow: 'third/other' }, report: undefined });
  for (const [query, found] of [
    [{ search: '404ABC000001' }, '1'],
    [{ search: '404a' }, '21'],
    [{ search: '404' }, ''],
    [{ search: '404a fine' }, '1'],
    [{ search: 'outage overloaded' }, '1'],
    [{ search: 'stopped by request' }, '2'],
    [{ search: 'no report' }, '3'],
    [{ workflow: 'review' }, '21'],
    [{ workflow: 'other' }, '2'],
    [{ workflow: 'view' }, ''],
    [{ until: '2020-01-02T00:00Z' }, '31'],
  ]) {
    expect(
      ids(query)
        .map((id) => id.at(-1))
        .join(''),
      JSON.stringify(query),
    ).toBe(found);
  }
});

test('runs that an earlier release stored and indexed get their headings, verdicts, links and searchable failures', async () => {
  const before = createArchive();
  const meanwhile = (player) => player.send({ type: 'submit', outcome: 'failure', ...player.caller('t1') });
  before.add('a', { plan: { ...from('Review.'), objective: 'Review.\n\nMine.' }, meanwhile });
  before.add('again', { plan: { repeats: 'a' } });
  before.add('fix', { plan: { fixes: 'a' } });
  before.add('damaged', { plan: { objective: 'As stored.' } });
  const listed = listRuns(before, { search: 'done' });
  for (const sql of [
    'DROP INDEX runs_by_repeated',
    'DROP INDEX runs_by_fixed',
    ...['heading', 'verdict', 'repeats', 'fixes'].map((column) => `ALTER TABLE runs DROP COLUMN ${column}`),
    `DELETE FROM run_words WHERE rowid IN (SELECT rowid FROM run_words('submitted'))`,
    `UPDATE texts SET text = '{' WHERE run = 'damaged'`,
    'PRAGMA user_version = 11',
  ])
    before.database.statement(sql).run();

  const after = createArchive(before.home.folder);
  expect(listRuns(after)).toEqual(listed);
  expect(listRuns(after, { search: 'submitted' })).toMatchObject([{ title: 'Mine.', verdict: 'failure' }]);
  expect(showRun(after, 'a')).toMatchObject({ repeatedBy: ['again'], fixedBy: ['fix'] });
  for (const id of ['a', 'again', 'fix']) expect((await verifyRun(after, id)).verified).toBe(true);
  expect(listRuns(createArchive(path.join(HOMES, '11')), { status: 'completed' })).toMatchObject([
    { standing: { count: 1, worst: 'low' } },
  ]);
});

test('no task or attempt is counted as running in a run that is not', async () => {
  const archive = createArchive();
  archive.add('paused', { stop: 'pause' });
  archive.add('killed', { stop: 'abandon' });
  // With no model for the root, the run pauses and the root's task is stored as running.
  const failure = { kind: 'unknown-model', message: 'No such model.' };
  archive.add('no-model', {
    meanwhile: (player) => player.send({ type: 'failed', failure, ...player.caller('t1') }),
    stop: 'abandon',
  });
  const outcomesBy = (by) => runStats(archive, { by }).groups.map(({ outcomes }) => outcomes);
  expect(outcomesBy('role')).toEqual([{ waiting: 2, interrupted: 1 }]);
  expect(outcomesBy('model')).toEqual([{ failed: 1, suspended: 1, interrupted: 1 }]);
  const { differences } = await diffRuns(archive, 'no-model', 'killed');
  expect(differences.map(({ subject }) => subject)).toContain('status');
  expect(JSON.stringify(differences)).not.toContain('running');
});

test('the version of the totals changes when a run is added or deleted, and not otherwise', () => {
  const archive = createArchive();
  const remove = (id) => archive.database.statement('DELETE FROM runs WHERE id = ?').run(id);
  const steps = [
    () => archive.add('a', { usage: used(1, 1) }),
    () => archive.add('b'),
    () => (remove('b'), archive.add('c')),
    () => remove('a'),
  ];
  const versions = steps.map((step) => (step(), statsVersion(archive)));
  expect(new Set(versions).size).toBe(steps.length);
  archive.ids({ search: 'done' });
  expect(statsVersion(archive)).toBe(versions.at(-1));
});
