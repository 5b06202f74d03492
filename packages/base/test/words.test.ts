import { elapsed, figure, plural } from '@farero/base';
import { expect, test } from 'vitest';

test('figures are grouped as in English', () => {
  const counts = [0, 999, 1000, 100_000, 1_234_567, -123, -123_456];
  expect(counts.map(figure)).toEqual(counts.map((count) => count.toLocaleString('en-US')));
  expect([plural(1, 'task'), plural(2000, 'task')]).toEqual(['1 task', '2,000 tasks']);
});

test('a time gets coarser as it grows, and is never negative', () => {
  expect([-5, 1500, 12_400, 3_725_000].map(elapsed)).toEqual(['0ms', '1.5s', '12s', '1h 2m']);
});
