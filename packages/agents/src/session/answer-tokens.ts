import type { SessionUpdate } from '../acp/schemas.ts';
import type { Provider } from '../provider.ts';
import { addCounts, inputOf, isEmpty, NO_TOKENS, subtractCounts, type TokenCount } from './token-count.ts';

/** What limits the input of one prompt: each request sends the context once, and a tool call leads to one more request. */
interface PromptBounds {
  bytes: number;
  requests: number;
  /** The largest context that the agent has reported. */
  context?: number;
}

/**
 * Adds up the tokens in a process's answers to prompts. ACP leaves open whether they cover the turn or the session, and
 * agents differ. They count as the turn's, which is never too low, until an answer has more input than its turn can have
 * sent. For example, after 10,000 tokens for one request, an answer of 20,100 to a short prompt with no tool call is a
 * running total. A figure that falls shows that they are not.
 */
export class AnswerTokens {
  readonly #isSettled: boolean;
  #isRunningTotal: boolean;
  /** The last answer's figures, or at first those on record for a resumed session. */
  #last: TokenCount;
  /** The average input of the first answer's requests, which is the same however the agent counts. */
  #firstContext: number | undefined;
  #prompt: PromptBounds = { bytes: 0, requests: 1 };
  #asTurns = NO_TOKENS;
  #asRunningTotal = NO_TOKENS;

  constructor(tokenTotals: Provider['tokenTotals'], earlier: TokenCount) {
    this.#isSettled = tokenTotals !== undefined;
    this.#isRunningTotal = tokenTotals === 'session';
    this.#last = earlier;
  }

  onPrompt(text: string): void {
    this.#prompt = { bytes: Buffer.byteLength(text), requests: 1 };
  }

  onUpdate(update: SessionUpdate): void {
    if (update.sessionUpdate === 'tool_call') this.#prompt.requests++;
    if (update.sessionUpdate === 'usage_update' && update.used)
      this.#prompt.context = Math.max(update.used, this.#prompt.context ?? 0);
  }

  /** Returns the tokens of all answers so far. It falls when they turn out to be a running total. */
  add(count: TokenCount): TokenCount {
    if (!isEmpty(count)) {
      const hasFallen = !isEmpty(subtractCounts(this.#last, count));
      if (!this.#isSettled)
        this.#isRunningTotal = !hasFallen && (this.#isRunningTotal || this.#exceedsTurn(count));
      this.#asTurns = addCounts(this.#asTurns, count);
      // A running total that has fallen was started again from zero.
      this.#asRunningTotal = addCounts(
        this.#asRunningTotal,
        hasFallen ? count : subtractCounts(count, this.#last),
      );
      this.#last = count;
      this.#firstContext ??= inputOf(count) / this.#prompt.requests;
    }
    return this.#isRunningTotal ? this.#asRunningTotal : this.#asTurns;
  }

  /** Whether the input is too much for this turn, while its growth is what the turn would have sent. */
  #exceedsTurn(count: TokenCount): boolean {
    const { bytes, requests, context } = this.#prompt;
    const [input, before] = [inputOf(count), inputOf(this.#last)];
    const growth = input - before;
    if (context !== undefined)
      return input > context * requests && growth <= context * requests && growth >= context / 2;
    if (requests > 1 || this.#firstContext === undefined) return false;
    // The context holds at most all that came before, and at least as much as it did at first.
    return input > before + this.#last.output + bytes && growth >= this.#firstContext;
  }
}
