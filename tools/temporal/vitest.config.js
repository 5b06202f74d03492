import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/temporal/test/*.test.ts'],
    globalSetup: ['tools/setup/before-tests.mjs', 'tools/temporal/install.ts'],
    maxWorkers: 2,
    unstubEnvs: true,
    // A backstop for a hung worker, not a measure of speed.
    testTimeout: 180_000,
  },
});
