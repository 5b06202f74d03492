import { describe } from 'vitest';
import { probeSandbox } from '../../src/index.ts';

const status = await probeSandbox();
if (!status.available) {
  const why = `${status.reason} ${status.fix}`;
  if (process.env.FARERO_TEST_REQUIRE_SANDBOX === '1') throw new Error(`A sandbox is required. ${why}`);
  process.stderr.write(`Skipping the tests that need a sandbox. ${why}\n`);
}

export const hasSandbox = status.available;

/** `describe`, for tests that need a working sandbox. */
export const describeSandboxed = describe.skipIf(!hasSandbox);
