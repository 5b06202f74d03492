import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/console/test/*.test.ts'],
    globalSetup: 'tools/setup/before-tests.mjs',
    maxWorkers: 2,
    // A backstop for a hung page, not a measure of speed.
    testTimeout: 240_000,
  },
});
