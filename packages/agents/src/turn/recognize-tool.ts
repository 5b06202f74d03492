import { SERVER_NAME } from '../bridge/variables.ts';
import type { RelayedTool } from '../conversation.ts';
import { ENGINE_TOOLS } from '../engine-tools.ts';
import type { ToolCall } from './tool-call.ts';

/** A model can title a command or an edit like an engine tool, so the call's kind and arguments must match too. */
export function isEngineTool(call: ToolCall, relayed: readonly RelayedTool[] = []): boolean {
  const tools = [
    ...Object.values(ENGINE_TOOLS),
    ...relayed.map(({ name, inputSchema }) => ({ name, input: inputSchema.properties ?? {} })),
  ];
  const tool = tools.find(({ name }) => spellingsOf(name).includes(call.name ?? call.title));
  if (tool === undefined) return false;
  if ((call.kind ?? 'other') !== 'other' || call.hasEffects || call.paths.length > 0) return false;
  if (call.hasUnreadEntries) return false;
  if (call.input === undefined) return call.name !== undefined || call.kind !== undefined;
  if (typeof call.input !== 'object' || call.input === null) return false;

  const given = Object.keys(call.input);
  // `command` alone is what a shell takes. `plugin_prepare` takes it with a `handle`.
  if (given.includes('command') && !given.includes('handle')) return false;
  return given.every((name) => Object.hasOwn(tool.input, name));
}

/** Checks only the name, so never use it to grant a permission. */
export function isSubmitResult({ name, title }: ToolCall): boolean {
  const tool = ENGINE_TOOLS.submit_result.name;
  // Codex puts the server before a colon, and Gemini the arguments in brackets.
  const titled = title === `${SERVER_NAME}: ${tool}` || title === tool || title.startsWith(`${tool}(`);
  return titled || spellingsOf(tool).includes(name ?? title);
}

/** Each agent prefixes an MCP tool's name in its own way. */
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
