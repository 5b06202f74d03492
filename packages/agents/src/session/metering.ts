import type { Tokens } from '../acp/schemas.ts';
import type { TokenCount } from './token-count.ts';

/** One request of an agent to its model. */
export interface ModelRequest {
  tokens: TokenCount;
  /** US dollars, from an agent that prices each request. Zero if it has no price for the model. */
  cost?: number;
  /** Whether the model ended with no tool call, if the agent says. */
  isLast?: boolean;
}

/** How one process of a known agent shows its model requests while a turn goes on. Plain ACP has no such thing. */
export interface Metering {
  /** Gets each notification, and gives the requests that have ended since the last call. */
  onNotification(method: string, params: unknown): ModelRequest[];
  /** Gives the requests that no notification has told of, such as one that was cut short. */
  drain?(): ModelRequest[];
  /** Whether a request shows only once its tool calls have ended, so that a turn cut before then loses it. */
  waitsForTools?: boolean;
  /** Whether no request shows after its turn's answer, so that what only the answer has will never show as one. */
  precedesAnswer?: boolean;
  /** Reads a turn's tokens from the answer to its prompt and the `usage` in that, where the agent departs from ACP. */
  countOf?(tokens: Tokens, answer: unknown): TokenCount;
}
