// Gemini tells ACP only the size of each request, and leaves compaction, web search and web fetch out of its totals and
// its chat files. The script in finish-reasons.ts passes on the usage of every reply.
import * as z from 'zod';
import type { Metering } from '../../usage/metering.ts';
import { countOfAcp, splitInput } from '../../usage/token-count.ts';

const count = z.int().nonnegative().default(0);
const lastChunk = z.object({
  callsTool: z.boolean(),
  usage: z.object({
    promptTokenCount: count,
    cachedContentTokenCount: count,
    candidatesTokenCount: count,
    thoughtsTokenCount: count,
  }),
});

/** In Gemini's replies and answers, unlike in ACP, the input includes the cached tokens. */
export const GEMINI_METERING: Metering = {
  onNotification(method, params) {
    const data = method === '_farero/reply' ? lastChunk.safeParse(params).data : undefined;
    if (data === undefined) return [];
    const { usage, callsTool } = data;
    const tokens = splitInput(usage.promptTokenCount, {
      cachedRead: usage.cachedContentTokenCount,
      cachedWrite: 0,
      output: usage.candidatesTokenCount + usage.thoughtsTokenCount,
    });
    return [{ tokens, isLast: !callsTool }];
  },
  countOf: (tokens) => splitInput(tokens.inputTokens, countOfAcp(tokens)),
};
