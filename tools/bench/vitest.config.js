// The lab's mock model and machines live inside a test, so `real-agents` takes its samples in one.
import { defineConfig } from 'vitest/config';
import { root } from '../paths.mjs';

export default defineConfig({
  root,
  test: { include: ['tools/bench/test/*.sample.ts'], testTimeout: 15 * 60_000 },
});
