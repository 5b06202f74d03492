import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: {
    include: ['tools/install/test/*.test.ts'],
    reporters: ['verbose'],
    // A backstop: each test fetches and builds the whole project.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
