import { describe } from 'vitest';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';

/** `describe`, for tests that need a working sandbox. */
export const describeSandboxed = describe.runIf(hasSandbox);
