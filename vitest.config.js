import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['packages/*/test/**/*.test.ts', 'tools/**/test/**/*.test.ts'],
    // These take minutes, and have their own commands.
    exclude: [
      '**/node_modules/**',
      'tools/console/**',
      'tools/github/**',
      'tools/install/**',
      'tools/lab/**',
      'tools/temporal/**',
      'tools/toolchains/**',
    ],
    globalSetup: 'tools/setup/before-tests.mjs',
    // No test may reach a developer's keychain.
    env: { FARERO_KEY_STORE: 'file' },
    // Most tests wait for processes, so there can be more of them than cores.
    maxWorkers: availableParallelism() + 1,
    // No test mocks a module, and loading the packages anew for each file is a tenth of the time.
    isolate: false,
    unstubEnvs: true,
    // A backstop for a hung process, not a measure of speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
