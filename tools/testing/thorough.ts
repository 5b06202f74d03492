import { describe, test } from 'vitest';

// `.ci/run` skips these tests to save time. The suite's own npm script runs them.
export const isShort = process.env.FARERO_TEST_SHORT === '1';

export const thoroughTest = test.skipIf(isShort);
export const thoroughSuite = describe.skipIf(isShort);
