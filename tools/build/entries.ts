export const libraryEntry = 'packages/sdk/src/library.ts';

/** The source of each `dist/NAME.js`, in groups that share code. Apart, an agent holds only what it uses of a library. */
export const bundles: Record<string, string>[] = [
  {
    farero: 'packages/cli/src/main.ts',
    index: libraryEntry,
    owner: 'packages/runner/src/ownership/owner.ts',
  },
  { checker: 'packages/planner/src/checker/main.ts' },
  { 'offline-agent': 'packages/agents/src/builtin/offline/main.ts' },
  { 'simulate-agent': 'packages/agents/src/builtin/simulate/main.ts' },
  {
    'tool-bridge': 'packages/agents/src/bridge/main.ts',
    'tool-command': 'packages/agents/src/profiles/gemini/tool-command.ts',
  },
  { 'strip-types': 'packages/plugins/src/commands/strip-types.ts' },
];

/** The entries that are imported, not run. Node finds their exports by reading them, so no launcher stands before. */
export const imported = new Set(['index', 'strip-types']);
