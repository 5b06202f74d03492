// The parts of ACP that the engine reads. The SDK checks no response, and knows nothing of the older `models`.
import * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';

/** ACP reads an invalid optional field as an absent one. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | null | undefined>> {
  return schema.nullish().catch(undefined).optional();
}

/** ACP skips the invalid entries of a list. */
function validEntries<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z.array(z.unknown()).transform((all) => all.flatMap((one) => entry.safeParse(one).data ?? []));
}

const optionalText = optional(z.string());

const choice = z.object({ value: z.string(), name: optionalText });
export type Choice = z.infer<typeof choice>;
const choiceGroup = z.object({ options: validEntries(choice) });

const configOption = z.object({
  id: z.string(),
  category: optionalText,
  currentValue: z.unknown(),
  options: optional(validEntries(z.union([choice, choiceGroup]))),
});
export type ConfigOption = z.infer<typeof configOption>;

export const configState = z.object({
  configOptions: optional(validEntries(configOption)),
  models: optional(
    z.object({ availableModels: validEntries(z.object({ modelId: z.string(), name: optionalText })) }),
  ),
  modes: optional(
    z.object({ currentModeId: optionalText, availableModes: validEntries(z.object({ id: z.string() })) }),
  ),
});
export type ConfigState = z.infer<typeof configState>;

export const newSession = configState.extend({ sessionId: z.string() });

const capabilities = z.object({
  loadSession: optional(z.boolean()),
  mcpCapabilities: optional(z.object({ http: optional(z.boolean()) })),
  sessionCapabilities: optional(
    z.object({ systemPrompt: optional(z.object({})), resume: optional(z.object({})) }),
  ),
});
export type Capabilities = z.infer<typeof capabilities>;

export const initializeResponse = z.object({
  protocolVersion: z.number(),
  agentCapabilities: optional(capabilities),
});

const count = z.int().nonnegative();
const tokens = z.object({
  inputTokens: count,
  outputTokens: count,
  totalTokens: optional(count),
  thoughtTokens: optional(count),
  cachedReadTokens: optional(count),
  cachedWriteTokens: optional(count),
});
export type Tokens = z.infer<typeof tokens>;

export const promptResponse = z.looseObject({ stopReason: z.string(), usage: optional(tokens) });
const cost = z.object({ amount: z.number().nonnegative(), currency: z.string() });
export type Cost = z.infer<typeof cost>;

const contentBlock = z.object({ type: z.string(), text: z.string().optional() });

/** Null stands for an invalid entry or list. It is skipped, but may have named a file, which matters to a permission. */
function markedEntries<Entry>(entry: z.ZodType<Entry>): z.ZodType<(Entry | null)[] | null | undefined> {
  return z.array(entry.nullable().catch(null)).nullish().catch([null]);
}

const toolCallUpdate = z.object({
  toolCallId: z.string(),
  name: optionalText,
  title: optionalText,
  kind: optionalText,
  status: optionalText,
  locations: markedEntries(z.object({ path: z.string() })),
  content: markedEntries(
    z.object({ type: z.string(), path: z.string().optional(), content: contentBlock.optional() }),
  ),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
  _meta: optional(
    z.object({
      /** Where agents that predate `name` put it. */
      toolName: optionalText,
      /** Outside ACP: the next piece of a command's output. */
      terminal_output_delta: optional(z.object({ data: z.string() })),
    }),
  ),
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
    messageId: optionalText,
    /** Outside ACP, some agents report each model request here. One with a parent is a sub-agent's. */
    _meta: optional(z.object({ usage: optional(tokens), parentToolCallId: optionalText })),
  }),
  toolCallUpdate.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
  z.object({ sessionUpdate: z.literal('plan') }),
  z.object({ sessionUpdate: z.literal('notice'), title: z.string(), description: optionalText }),
  z.object({ sessionUpdate: z.literal('compaction_update'), status: z.string() }),
  configState.extend({ sessionUpdate: z.literal('config_option_update') }),
  z.object({ sessionUpdate: z.literal('usage_update'), used: optional(count), cost: optional(cost) }),
]);
export type SessionUpdate = z.infer<typeof sessionUpdate>;

const knownUpdateKinds = new Set<string>(
  sessionUpdate.options.flatMap(({ shape }) => [...shape.sessionUpdate.values]),
);
const anyUpdate = z.object({ update: z.object({ sessionUpdate: z.string() }) });
const notification = z.object({ sessionId: z.string(), update: sessionUpdate });
export type SessionNotification = z.infer<typeof notification>;

/** Reads the params of `session/update`. A malformed piece of a message fails, since it would leave a hole in the report. */
export function parseUpdate(params: unknown): SessionNotification | 'unused' | 'malformed' {
  const kind = anyUpdate.safeParse(params).data?.update.sessionUpdate;
  if (kind === undefined) return 'malformed';
  if (kind === 'agent_message_chunk') return parse(notification, params, kind);
  return knownUpdateKinds.has(kind) ? (notification.safeParse(params).data ?? 'malformed') : 'unused';
}

export function parse<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const reason = excerpt(z.prettifyError(result.error), 300);
  throw new AgentError({ kind: 'crashed', message: `The agent sent a malformed ${what}: ${reason}` });
}
