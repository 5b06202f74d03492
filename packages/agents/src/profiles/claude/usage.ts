import * as z from 'zod';
import type { Tokens } from '../../acp/schemas.ts';
import type { Metering, ModelRequest } from '../../usage/metering.ts';
import {
  addCounts,
  countOfAcp,
  subtractCounts,
  NO_TOKENS,
  type TokenCount,
} from '../../usage/token-count.ts';

/** The messages of Claude's SDK that carry a request's tokens. The adapter passes them on when asked. */
export const USAGE_MESSAGES = [{ type: 'stream_event' }, { type: 'assistant' }];

const count = z.int().nonnegative().nullish();
const usage = z.object({
  input_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  output_tokens: count,
});
const stop = z.object({ stop_reason: z.string().nullish() });
const reply = stop.extend({ id: z.string(), usage });
const streamEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message_start'), message: reply }),
  z.object({ type: z.literal('message_delta'), delta: stop, usage }),
]);
const sdkMessage = z.object({
  message: z.discriminatedUnion('type', [
    z.object({ type: z.literal('stream_event'), event: streamEvent }),
    z.object({ type: z.literal('assistant'), message: reply }),
  ]),
});

const modelTokens = z
  .object({ inputTokens: count, cachedInputTokens: count, cachedWriteTokens: count, outputTokens: count })
  .transform((given): TokenCount => ({
    freshInput: given.inputTokens ?? 0,
    cachedRead: given.cachedInputTokens ?? 0,
    cachedWrite: given.cachedWriteTokens ?? 0,
    output: given.outputTokens ?? 0,
  }));
const answerByModel = z.object({
  _meta: z.object({ quota: z.object({ model_usage: z.array(z.object({ token_count: modelTokens })) }) }),
});

/** Follows Anthropic's stream: a reply's start has its input tokens, and its last delta has its output tokens. */
export function meterClaude(): Metering {
  const seen = new Set<string>();
  let streaming: TokenCount | undefined;
  const drain = (): ModelRequest[] => {
    const cutShort = streaming ? [{ tokens: streaming }] : [];
    streaming = undefined;
    return cutShort;
  };
  return {
    drain,
    countOf,
    precedesAnswer: true,
    onNotification(method, params) {
      const message =
        method === '_claude/sdkMessage' ? sdkMessage.safeParse(params).data?.message : undefined;
      if (message === undefined) return [];
      const event = message.type === 'assistant' ? message : message.event;
      if (event.type === 'message_delta') {
        const ended = streaming ? [requestOf(event.usage, event.delta, streaming)] : [];
        streaming = undefined;
        return ended;
      }
      // Each block of a streamed reply comes again as a message. A new one is a reply that was not streamed.
      if (event.type === 'assistant' && seen.has(event.message.id)) return [];
      seen.add(event.message.id);
      const [earlier, request] = [drain(), requestOf(event.message.usage, event.message, NO_TOKENS)];
      if (event.type === 'assistant') return [...earlier, request];
      streaming = request.tokens;
      return earlier;
    },
  };
}

/** Web searches and compactions are neither streamed nor in `usage`. Only the figures by model include them. */
function countOf(tokens: Tokens, answer: unknown): TokenCount {
  const rows = answerByModel.safeParse(answer).data?._meta.quota.model_usage ?? [];
  const [main, all] = [countOfAcp(tokens), rows.map((row) => row.token_count).reduce(addCounts, NO_TOKENS)];
  return addCounts(main, subtractCounts(all, main));
}

/** Figures within a reply are running totals. Gateways leave out, or give as zero, those that have not changed. */
function requestOf(
  given: z.infer<typeof usage>,
  { stop_reason: reason }: z.infer<typeof stop>,
  before: TokenCount,
): ModelRequest {
  const tokens = {
    freshInput: given.input_tokens || before.freshInput,
    cachedRead: given.cache_read_input_tokens || before.cachedRead,
    cachedWrite: given.cache_creation_input_tokens || before.cachedWrite,
    output: given.output_tokens || before.output,
  };
  return { tokens, isLast: reason ? reason === 'end_turn' : undefined };
}
