export const libraryEntry = 'packages/sdk/src/library.ts';

/** The source of each `dist/NAME.js`. */
export const programs: Record<string, string> = {
  farero: 'packages/cli/src/main.ts',
  index: libraryEntry,
  owner: 'packages/runner/src/ownership/owner.ts',
  checker: 'packages/planner/src/checker/main.ts',
  'copy-thread': 'packages/sandbox/src/clone/copy-thread.ts',
  'offline-agent': 'packages/agents/src/builtin/offline/main.ts',
  'simulate-agent': 'packages/agents/src/builtin/simulate/main.ts',
  'tool-bridge': 'packages/agents/src/bridge/main.ts',
  'tool-command': 'packages/agents/src/profiles/gemini/tool-command.ts',
  'strip-types': 'packages/plugins/src/commands/strip-types.ts',
};
