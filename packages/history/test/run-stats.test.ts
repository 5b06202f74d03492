import { expect, test } from 'vitest';
import { runStats } from '../src/index.ts';
import { createArchive, used } from './support/archive.ts';

const at = (day, hour) => new Date(2026, 0, day, hour, 30).getTime();

function threeRuns() {
  const archive = createArchive();
  archive.add('a', {
    plan: { labels: { team: 'web', pr: '1' } },
    startedAt: at(1, 23),
    usage: used(100, 1),
    members: [{ report: 'Fine.', fallsBack: true, usage: used(10, 0.5, 'estimated') }],
  });
  archive.add('b', {
    plan: { labels: { team: 'web' } },
    startedAt: at(2, 0),
    usage: used(200, 2),
    members: [{ usage: used(20) }],
  });
  const workspace = { path: '/other', gitDirs: [] };
  archive.add('c', { plan: { workflow: 'x/y', workspace }, startedAt: at(2, 23), stop: 'abandon' });
  return archive;
}

const groupsBy = (archive, by) =>
  Object.fromEntries(runStats(archive, { by }).groups.map(({ key, ...totals }) => [key, totals]));

test('every grouping has the same total, in which an estimate is marked and the unknown is counted', () => {
  const archive = threeRuns();
  const runs = {
    day: { '2026-01-02': 2, '2026-01-01': 1 },
    repository: { '/projects/shop': 2, '/other': 1 },
    template: { 'panel/review': 2, 'x/y': 1 },
    label: { 'team=web': 2, 'pr=1': 1, null: 1 },
    'label:team': { web: 2, null: 1 },
    "label:' --": { null: 3 },
    role: { 'panel/lead': 2, 'panel/reviewer': 2, 'x/lead': 1 },
    model: { 'seed/large': 3, 'seed/medium': 2, 'seed/small': 1 },
  };
  for (const [by, counts] of Object.entries(runs)) {
    const { groups, total } = runStats(archive, { by });
    expect(groups.map(({ key, runs }) => [String(key), runs])).toEqual(Object.entries(counts));
    expect(total).toEqual({
      runs: 3,
      outcomes: { completed: 1, failed: 1, interrupted: 1 },
      tasks: 5,
      durationMs: 150,
      usage: { ...used(330, 3.5, 'estimated'), partialCost: true },
      unpricedTasks: 2,
    });
  }
});

test('a role or a model has only its own tasks and usage', () => {
  const archive = threeRuns();
  expect(groupsBy(archive, 'role')).toMatchObject({
    'panel/lead': { usage: used(300, 3), unpricedTasks: 0 },
    'panel/reviewer': {
      outcomes: { completed: 1, failed: 1 },
      durationMs: 70,
      usage: used(30, 0.5, 'estimated'),
    },
    'x/lead': { outcomes: { interrupted: 1 }, durationMs: null, usage: used(null) },
  });
  expect(groupsBy(archive, 'model')).toMatchObject({
    'seed/medium': { tasks: 2, outcomes: { failed: 2 }, durationMs: 30, usage: used(20), unpricedTasks: 2 },
    'seed/small': { tasks: 1, outcomes: { completed: 1 }, durationMs: 40, usage: used(10, 0.5, 'estimated') },
  });
});

test("the list's filters apply, and no runs cost nothing known", () => {
  const archive = threeRuns();
  const query = { since: '2026-01-02', labels: { team: 'web' }, search: 'done', status: 'failed' };
  for (const by of ['label:team', 'role', 'model']) {
    const { groups, total } = runStats(archive, { ...query, by });
    expect([groups[0].runs, total.usage]).toEqual([1, { ...used(220, 2), partialCost: true }]);
  }
  expect(runStats(archive, { workflow: 'none' }).total).toMatchObject({ runs: 0, usage: used(null) });
  expect(() => runStats(archive, { by: 'label:' })).toThrow('--by cannot be "label:"');
});
