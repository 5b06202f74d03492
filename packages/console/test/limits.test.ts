import { expect, test } from 'vitest';
import { limitsOf, suggestLimit } from '../src/app/options/limits.ts';

test.each([
  ['maxCost', 1, '20'],
  ['maxCost', 100, '200'],
  ['maxTokens', 1000, '3000000'],
  ['maxTasks', 2, '4'],
  ['timeoutMs', 5000, '1'],
  ['timeoutMs', 25 * 60_000, '50'],
])('%s at %d suggests the round figure %s, above what is spent', (limit, value, expected) => {
  const usage = { cost: 6.4, inputTokens: 1_234_567, outputTokens: null };
  expect(suggestLimit(limit, { usage, limits: { [limit]: value } })).toBe(expected);
});

test('minutes become whole milliseconds, and an empty box sets no limit', () => {
  expect(limitsOf({ timeoutMs: '0.16666666', maxCost: '', maxWaitMs: '0' })).toEqual({
    timeoutMs: 10_000,
    maxWaitMs: 0,
  });
});
