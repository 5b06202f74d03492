// Gemini connects to MCP servers only in a trusted folder, where the repository's settings would override ours. So it
// gets the engine's tools through a command, which needs no trust.
import { fileURLToPath } from 'node:url';
import { TOKEN_VARIABLE, URL_VARIABLE } from '../../bridge/variables.ts';
import type { ToolEndpoint } from '../../conversation.ts';
import { writeStateFile } from '../state-files.ts';

/** The build puts `tool-command.ts` here, beside the engine's bundle. */
const toolCommand = fileURLToPath(new URL('./tool-command.js', import.meta.url));

// Gemini passes no extra arguments to the command, and removes secret variables unless they start with GEMINI_CLI_.
const SCRIPT = `#!/bin/sh
export ${URL_VARIABLE}="$GEMINI_CLI_FARERO_URL" ${TOKEN_VARIABLE}="$GEMINI_CLI_FARERO_TOKEN"
exec "$GEMINI_CLI_FARERO_NODE" "$GEMINI_CLI_FARERO_PROGRAM" "$@"
`;

/** Gemini expands variables in its settings, so a path is safe there only as the value of one. */
export const TOOL_SETTINGS = { discoveryCommand: '$FARERO_LIST_TOOLS', callCommand: '$FARERO_CALL_TOOL' };

export const TOOLS_NOTE = "Here the names of the engine's tools begin with `discovered_tool_`.";

/** Writes the command, and returns the variables that it and `TOOL_SETTINGS` need. */
export async function installTools(
  stateDir: string,
  { url, token }: ToolEndpoint,
): Promise<Record<string, string>> {
  const script = await writeStateFile(stateDir, 'gemini/farero-tools', SCRIPT, 0o700);
  return {
    FARERO_LIST_TOOLS: `'${script.replaceAll("'", `'"'"'`)}'`,
    FARERO_CALL_TOOL: script,
    GEMINI_CLI_FARERO_URL: url,
    GEMINI_CLI_FARERO_TOKEN: token,
    GEMINI_CLI_FARERO_NODE: process.execPath,
    GEMINI_CLI_FARERO_PROGRAM: toolCommand,
  };
}
