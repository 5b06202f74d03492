// The parts of ACP that the engine reads. The SDK checks no response, and knows nothing of the older `models`.
import * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';

const choice = z.object({ value: z.string() });
const choiceGroup = z.object({ options: z.array(choice) });

const configOption = z.object({
  id: z.string(),
  category: z.string().nullish(),
  currentValue: z.unknown(),
  options: z.array(z.union([choice, choiceGroup])).nullish(),
});
export type ConfigOption = z.infer<typeof configOption>;

export const configState = z.object({
  configOptions: z.array(configOption).nullish(),
  models: z.object({ availableModels: z.array(z.object({ modelId: z.string() })) }).nullish(),
});
export type ConfigState = z.infer<typeof configState>;

export const newSession = configState.extend({ sessionId: z.string() });

const capabilities = z.object({
  loadSession: z.boolean().nullish(),
  mcpCapabilities: z.object({ http: z.boolean().nullish() }).nullish(),
  sessionCapabilities: z.object({ systemPrompt: z.unknown().optional() }).nullish(),
});
export type Capabilities = z.infer<typeof capabilities>;

export const initializeResponse = z.object({
  protocolVersion: z.number(),
  agentCapabilities: capabilities.nullish(),
});

const count = z.int().nonnegative();
const tokens = z.object({
  inputTokens: count,
  outputTokens: count,
  thoughtTokens: count.nullish(),
  cachedReadTokens: count.nullish(),
  cachedWriteTokens: count.nullish(),
});
export type Tokens = z.infer<typeof tokens>;

// Invalid usage is dropped, so that it does not fail the turn.
export const promptResponse = z.looseObject({ stopReason: z.string(), usage: tokens.nullish().catch(null) });
const cost = z.object({ amount: z.number().nonnegative(), currency: z.string() });
export type Cost = z.infer<typeof cost>;

const contentBlock = z.object({ type: z.string(), text: z.string().optional() });

const toolCallUpdate = z.object({
  toolCallId: z.string(),
  name: z.string().nullish(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  locations: z.array(z.object({ path: z.string() })).nullish(),
  content: z
    .array(z.object({ type: z.string(), path: z.string().optional(), content: contentBlock.optional() }))
    .nullish(),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
});
export type ToolCallUpdate = z.infer<typeof toolCallUpdate>;

export const permissionRequest = z.object({
  toolCall: toolCallUpdate,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});
export type PermissionParams = z.infer<typeof permissionRequest>;

const sessionUpdate = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
    content: contentBlock,
    messageId: z.string().nullish(),
  }),
  toolCallUpdate.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
  z.object({ sessionUpdate: z.literal('plan') }),
  z.object({ sessionUpdate: z.literal('notice'), title: z.string(), description: z.string().nullish() }),
  z.object({ sessionUpdate: z.literal('compaction_update'), status: z.string() }),
  configState.extend({ sessionUpdate: z.literal('config_option_update') }),
  z.object({ sessionUpdate: z.literal('usage_update'), cost: cost.nullish().catch(null) }),
]);
export type SessionUpdate = z.infer<typeof sessionUpdate>;

const knownUpdateKinds = new Set<string>(
  sessionUpdate.options.flatMap(({ shape }) => [...shape.sessionUpdate.values]),
);
const anyUpdate = z.object({ sessionId: z.string(), update: z.looseObject({ sessionUpdate: z.string() }) });

/** The params of `session/update`, or undefined for a kind that the engine has no use for. */
export function parseUpdate(params: unknown): { sessionId: string; update: SessionUpdate } | undefined {
  const { sessionId, update } = parse(anyUpdate, params, 'session/update');
  if (!knownUpdateKinds.has(update.sessionUpdate)) return undefined;
  return { sessionId, update: parse(sessionUpdate, update, update.sessionUpdate) };
}

export function parse<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const reason = excerpt(z.prettifyError(result.error), 300);
  throw new AgentError({ kind: 'crashed', message: `The agent sent a malformed ${what}: ${reason}` });
}
