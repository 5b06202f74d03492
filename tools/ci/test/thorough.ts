import { describe, test } from 'vitest';

// What `.ci/run` leaves out to keep within its time. Each suite's own command runs it.
export const isShort = process.env.FARERO_TEST_SHORT === '1';

export const thoroughTest = test.skipIf(isShort);
export const thoroughSuite = describe.skipIf(isShort);
