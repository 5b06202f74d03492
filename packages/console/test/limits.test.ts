import { expect, test } from 'vitest';
import { limitsOf } from '../src/app/options/limits.ts';

test('minutes become whole milliseconds, and an empty box sets no limit', () => {
  expect(limitsOf({ timeoutMs: '0.16666666', maxCost: '', maxWaitMs: '0' })).toEqual({
    timeoutMs: 10_000,
    maxWaitMs: 0,
  });
});
