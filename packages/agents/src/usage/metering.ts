import type { SessionUpdate, Tokens } from '../acp/schemas.ts';
import { countByTotal, type TokenCount } from './token-count.ts';

export interface ModelRequest {
  tokens: TokenCount;
  /** US dollars, from an agent that prices each request. Zero if it has no price for the model. */
  cost?: number;
  /** Whether the model ended with no tool call, if the agent says. */
  isLast?: boolean;
}

/** Reports a known agent's model requests during a turn. Plain ACP reports tokens only when the turn ends. */
export interface Metering {
  /** Gets each notification, and gives the requests that have ended since the last call. */
  onNotification(method: string, params: unknown): ModelRequest[];
  /** Returns the requests that no notification has reported, such as one that was cut short. */
  drain?(): ModelRequest[];
  /** Whether a request is reported only after its tool calls end, so that stopping the turn earlier loses it. */
  waitsForTools?: boolean;
  /** Whether all of a turn's requests are reported before the prompt's response. */
  precedesAnswer?: boolean;
  /** Reads a turn's tokens from the prompt's response, for an agent that counts differently from ACP. */
  countOf?(tokens: Tokens, answer: unknown): TokenCount;
}

/** The model request that a plain agent reports in an empty piece of a message, as Qwen Code does. */
export function requestIn(update: SessionUpdate): (ModelRequest & { isSubAgent: boolean }) | undefined {
  if (update.sessionUpdate !== 'agent_message_chunk' || update.content.text !== '') return undefined;
  const { usage, parentToolCallId } = update._meta ?? {};
  if (!usage) return undefined;
  // These are the model server's own figures, whose input includes cached tokens. The total is zero if it gave none.
  const totalTokens = usage.totalTokens || usage.inputTokens + usage.outputTokens;
  return { tokens: countByTotal({ ...usage, totalTokens }), isSubAgent: Boolean(parentToolCallId) };
}
