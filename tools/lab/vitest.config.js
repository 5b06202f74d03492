import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/lab/test/*.test.ts'],
    globalSetup: 'tools/setup/before-tests.mjs',
    reporters: ['verbose'],
    maxWorkers: 2,
    // A backstop for a hung agent, not a measure of speed.
    testTimeout: 180_000,
  },
});
