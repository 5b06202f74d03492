import { expect, test } from 'vitest';
import { lanesOf } from '../src/app/runs/lanes.ts';

const at = (ms) => new Date(ms).toISOString();
const task = (id, from, to, status = 'completed') => ({
  id,
  role: 'r',
  status,
  startedAt: at(from),
  endedAt: at(to),
});
const rowsOf = (tasks, end) => lanesOf(tasks, 0, end).get('r');

test('tasks that overlap get rows of their own', () => {
  const rows = rowsOf([task('a', 0, 50), task('b', 10, 40), task('c', 50, 100)], 100);
  expect(rows.map((row) => row.map((bar) => bar.task.id))).toEqual([['a', 'c'], ['b']]);
});

test.each([1, 500])(
  '10,000 tasks of %i ms make few bars, which count them all and show a failure',
  (length) => {
    const tasks = Array.from({ length: 10_000 }, (_, n) =>
      task(`t${n}`, n, n + length, n === 7777 ? 'failed' : undefined),
    );
    const bars = rowsOf(tasks, 10_000 + length).flat();
    expect(bars.length).toBeLessThan(300);
    expect(bars.reduce((sum, { count }) => sum + count, 0)).toBe(10_000);
    expect(bars.map((bar) => bar.task.id)).toContain('t7777');
  },
);
