import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['packages/*/test/**/*.test.ts', 'tools/**/test/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    // A backstop for a hung process, not a measure of speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
