// Finds files, exports and dependencies that nothing uses.
const fixtures = 'test/{fixtures,scenarios/support}/*.{ts,mjs}';

/** @type {import('knip').KnipConfig} */
export default {
  includeEntryExports: true,
  ignoreExportsUsedInFile: { interface: true, type: true },
  // The public library, and what is loaded by a name that knip cannot follow.
  ignoreIssues: {
    'packages/sdk/src/library.ts': ['exports', 'types'],
    'packages/plugins/src/commands/strip-types.ts': ['exports'],
    'packages/temporal/src/workflow/main.ts': ['exports'],
    'tools/{*/vitest.config.js,lint/import-rules.mjs}': ['exports'],
    'tools/bench/{measures/*,delegating/no-op-agent,delegating/tool-server}.ts': ['exports'],
    'tools/build/launch/chunks.cjs': ['exports'],
    'packages/agents/test/fixtures/agent.mjs': ['exports'],
  },
  ignoreBinaries: ['bwrap', 'git-crypt', 'script'],
  workspaces: {
    '.': {
      project: ['tools/**/*.{ts,js,mjs,cjs}', '*.js', '!tools/bench/peers', '!tools/stores/test/keys'],
      entry: [
        'tools/*/vitest.config.js',
        'tools/action/*.mjs',
        'tools/bench/measures/*.ts',
        'tools/bench/agents/*.mjs',
        'tools/bench/delegating/program.ts',
        'tools/bench/test/*.sample.ts',
        'tools/build/launch/*.cjs',
        'tools/ci/*.mjs',
        'tools/docs/test/vendor-agent.mjs',
        'tools/lint/import-rules.mjs',
        'tools/setup/{build,start}.mjs',
        'tools/soak/test/faulty-farero.mjs',
        'tools/stores/make.ts',
        'tools/stores/release/{save.ts,team/show.mjs}',
      ],
      // Workspaces are linked without being listed.
      ignoreDependencies: ['@farero/.+'],
    },
    'packages/*': { entry: [fixtures] },
    'packages/agents': { entry: ['src/**/main.ts', 'src/profiles/gemini/tool-command.ts', fixtures] },
    'packages/cli': { entry: ['src/main.ts', fixtures] },
    'packages/console': { entry: ['src/app/main.tsx'] },
    'packages/plugins': { entry: ['src/commands/strip-types.ts', fixtures] },
    'packages/planner': { entry: ['src/checker/main.ts'] },
    'packages/sandbox': { entry: ['src/clone/copy-thread.ts', fixtures] },
    'packages/runner': { entry: ['src/ownership/owner.ts'] },
    // The SDK is installed apart, in `sdk`.
    'packages/temporal': { entry: ['src/workflow/main.ts'], ignoreDependencies: ['@temporalio/.+'] },
  },
};
