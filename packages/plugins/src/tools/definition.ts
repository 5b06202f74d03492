// Defines and calls MCP tools, for both a run's server and the chat's.
import { FareroError, headOf, MAX_RESULT_BYTES, pageWithin } from '@farero/base';
import type { CallToolResult, Tool as Listing } from '@modelcontextprotocol/server';
import { z } from 'zod';

const MAX_ERROR_LENGTH = 2000;

export interface ToolDefinition<Context, Arguments = unknown> {
  name: string;
  description: string;
  input: z.ZodObject;
  run(context: Context, input: Arguments): Promise<object> | object;
}

/** Shown to the agent as a tool error. Its message says what would be accepted. */
export class ToolRefusal extends Error {}

export function defineTool<Context, Shape extends z.ZodRawShape>(
  tool: Omit<ToolDefinition<Context, z.infer<z.ZodObject<Shape>>>, 'input'> & { input: Shape },
): ToolDefinition<Context> {
  return { ...tool, input: z.strictObject(tool.input) };
}

export function listingOf({ name, description, input }: ToolDefinition<never>): Listing {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(input);
  return { name, description, inputSchema: inputSchema as Listing['inputSchema'] };
}

export async function invokeTool<Context>(
  tools: readonly ToolDefinition<Context>[],
  context: Context,
  name: string,
  input: unknown,
): Promise<CallToolResult> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool === undefined) {
    throw new ToolRefusal(
      `The server has no such tool for you. It has: ${tools.map((other) => other.name).join(', ')}.`,
    );
  }
  const parsed = tool.input.safeParse(input ?? {});
  if (!parsed.success) {
    const accepted = Object.keys(z.toJSONSchema(tool.input).properties ?? {}).join(', ') || 'no arguments';
    throw new ToolRefusal(
      `${headOf(z.prettifyError(parsed.error), MAX_ERROR_LENGTH)}\n${name} takes: ${accepted}.`,
    );
  }
  const text = JSON.stringify(await tool.run(context, parsed.data));
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
  };
}

/** What to tell the agent. Undefined for a fault of the engine. */
export function explainRefusal(error: unknown): string | undefined {
  if (error instanceof ToolRefusal) return error.message;
  return error instanceof FareroError ? `${error.message} ${error.hint}` : undefined;
}

export function toolError(text: string): CallToolResult {
  // A refusal may quote an argument of any length.
  const page = pageWithin(text, 0, MAX_RESULT_BYTES, MAX_RESULT_BYTES / 2);
  return {
    content: [{ type: 'text', text: page.nextOffset === undefined ? text : `${page.text}…` }],
    isError: true,
  };
}
