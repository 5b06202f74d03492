import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/toolchains/test/*.test.ts'],
    globalSetup: 'tools/setup/before-tests.mjs',
    reporters: ['verbose'],
    maxWorkers: 2,
    // A backstop for a hung tool, not a measure of speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
