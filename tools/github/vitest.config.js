import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/github/test/*.test.ts'],
    globalSetup: 'tools/setup/before-tests.mjs',
    env: { FARERO_KEY_STORE: 'file' },
    maxWorkers: 2,
    // A backstop for a hung process, not a measure of speed.
    testTimeout: 240_000,
  },
});
