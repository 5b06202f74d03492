export const libraryEntry = 'packages/runner/src/library.ts';

/** The source of each `dist/NAME.js`. */
const entries = new Map([
  ['farero', 'packages/cli/src/main.ts'],
  ['index', libraryEntry],
  ['owner', 'packages/runner/src/control/owner.ts'],
  ['offline-agent', 'packages/agents/src/builtin/offline/main.ts'],
  ['simulate-agent', 'packages/agents/src/builtin/simulate/main.ts'],
  ['strip-types', 'packages/plugins/src/commands/strip-types.ts'],
  ['tool-bridge', 'packages/agents/src/bridge/main.ts'],
  ['tool-command', 'packages/agents/src/profiles/gemini/tool-command.ts'],
]);

export interface Entry {
  readonly in: string;
  readonly out: string;
}

/** The named entries, or all of them when none is named. */
export function selectEntries(names: readonly string[]): Entry[] {
  const known = [...entries.keys()];
  return (names.length > 0 ? names : known).map((name) => {
    const source = entries.get(name);
    if (source === undefined) throw new Error(`No entry is named ${name}. Choose from: ${known.join(', ')}.`);
    return { in: source, out: name };
  });
}
