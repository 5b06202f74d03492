import type { RelayedTool } from '../conversation.ts';
import { SERVER_NAME } from '../session/tool-server.ts';
import type { ToolCall } from './tool-call.ts';

/** The engine's tools and their arguments. A tool that is missing here is asked about like any other. */
const ARGUMENTS = new Map([
  ['list_roles', ['json_offset']],
  ['delegate_task', ['role', 'prompt', 'maker', 'continue']],
  ['list_delegations', ['wait', 'all', 'offset']],
  ['read_report', ['task', 'offset', 'max_chars']],
  ['cancel_task', ['task']],
  ['ask_user', ['question']],
  ['submit_result', ['outcome', 'result', 'alone']],
  ['plugin_guide', ['plugin', 'skill', 'file', 'offset', 'max_chars', 'json_offset']],
  ['plugin_prepare', ['handle', 'command', 'input', 'intent']],
  ['plugin_run', ['ticket']],
  ['plugin_status', ['ticket', 'offset']],
]);

export const TOOL_NAMES = [...ARGUMENTS.keys()];

/** A model can choose the title of a command or an edit, so the rest of the call must bear the title out. */
export function isEngineTool(call: ToolCall, relayed: readonly RelayedTool[] = []): boolean {
  const others = relayed.map(({ name, inputSchema }): [string, string[]] => [
    name,
    Object.keys(inputSchema.properties ?? {}),
  ]);
  const [, accepted] =
    [...ARGUMENTS, ...others].find(([tool]) => spellingsOf(tool).includes(call.name ?? call.title)) ?? [];
  if (accepted === undefined) return false;
  if ((call.kind ?? 'other') !== 'other' || call.hasEffects || call.paths.length > 0) return false;
  if (call.input === undefined) return call.name !== undefined || call.kind !== undefined;
  if (typeof call.input !== 'object' || call.input === null) return false;

  const given = Object.keys(call.input);
  // `command` alone is what a shell takes. `plugin_prepare` takes it with a `handle`.
  if (given.includes('command') && !given.includes('handle')) return false;
  return given.every((name) => accepted.includes(name));
}

/** Goes by the name alone, so it is no ground for a permission. */
export function isSubmitResult({ name, title }: ToolCall): boolean {
  // Codex puts the server before a colon, and Gemini the arguments in brackets.
  const titled = title === `${SERVER_NAME}: submit_result` || /^submit_result(\(|$)/.test(title);
  return titled || spellingsOf('submit_result').includes(name ?? title);
}

/** Every way in which an agent spells a tool of the engine's server. */
function spellingsOf(tool: string): string[] {
  return [
    `mcp__${SERVER_NAME}__${tool}`,
    `mcp_${SERVER_NAME}_${tool}`,
    `${SERVER_NAME}_${tool}`,
    `${SERVER_NAME}.${tool}`,
    `${SERVER_NAME}/${tool}`,
    `${tool} (${SERVER_NAME} MCP Server)`,
  ];
}
