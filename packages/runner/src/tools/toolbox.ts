import { FareroError } from '@farero/base';
import type { CallToolResult, Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { cancelTask, delegateTask, listRoles, readReport } from './delegation-tools.ts';
import { listDelegations } from './list-delegations.ts';
import { pluginGuide } from './plugin-guide.ts';
import { askUser, submitResult } from './root-tools.ts';
import { Refusal, type Call, type Tool } from './tool.ts';

const TOOLS = [
  listRoles,
  delegateTask,
  listDelegations,
  readReport,
  cancelTask,
  askUser,
  submitResult,
  pluginGuide,
];

export function listTools(call: Call): Listing[] {
  return toolsOf(call).map(({ name, description, input }) => {
    const { $schema: _, ...inputSchema } = z.toJSONSchema(input);
    return { name, description, inputSchema: inputSchema as Listing['inputSchema'] };
  });
}

export async function callTool(call: Call, name: string, input: unknown): Promise<CallToolResult> {
  const { host, bearer } = call;
  try {
    const text = JSON.stringify(await bearer.watchdog.excuse(() => run(call, name, input)));
    host.log.info({ task: bearer.task, tool: name }, 'tool called');
    return {
      content: [{ type: 'text', text }],
      structuredContent: JSON.parse(text) as Record<string, unknown>,
    };
  } catch (error) {
    const text = explain(error);
    if (text === undefined && !call.signal.aborted) host.abandon(error);
    host.log.warn({ task: bearer.task, tool: name, refusal: text }, 'tool refused');
    return { content: [{ type: 'text', text: text ?? 'The call was cut short.' }], isError: true };
  }
}

function run(call: Call, name: string, input: unknown): Promise<object> | object {
  const tools = toolsOf(call);
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool === undefined) {
    throw new Refusal(`Your role has no such tool. It has: ${tools.map((other) => other.name).join(', ')}.`);
  }
  const parsed = tool.input.safeParse(input ?? {});
  if (parsed.success) return tool.run(call, parsed.data);
  const accepted = Object.keys(z.toJSONSchema(tool.input).properties ?? {}).join(', ') || 'no arguments';
  throw new Refusal(`${z.prettifyError(parsed.error)}\n${name} takes: ${accepted}.`);
}

function toolsOf({ host, bearer }: Call): Tool[] {
  return TOOLS.filter((tool) => tool.offeredTo(host.run.plan, bearer.role));
}

function explain(error: unknown): string | undefined {
  if (error instanceof Refusal) return error.message;
  return error instanceof FareroError && error.status !== 'unavailable'
    ? `${error.message} ${error.hint}`
    : undefined;
}
