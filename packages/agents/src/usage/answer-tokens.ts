import type { SessionUpdate } from '../acp/schemas.ts';
import type { Provider } from '../provider.ts';
import type { AnswerHistory } from './answer-history.ts';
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
  /** What earlier processes have counted for the session. */
  readonly #recorded: TokenCount;
  #history: AnswerHistory;
  #prompt: PromptBounds = { bytes: 0, requests: 1 };
  #asTurns = NO_TOKENS;

  constructor(tokenTotals: Provider['tokenTotals'], recorded: TokenCount, history?: AnswerHistory) {
    this.#recorded = recorded;
    this.#history = history ?? { last: recorded, asRunningTotal: recorded, outlivesProcess: false };
    this.#isSettled = tokenTotals !== undefined;
    this.#isRunningTotal = this.#isSettled ? tokenTotals === 'session' : this.#history.outlivesProcess;
  }

  get history(): AnswerHistory {
    return this.#history;
  }

  onPrompt(text: string): void {
    this.#prompt = { bytes: Buffer.byteLength(text), requests: 1 };
  }

  onUpdate(update: SessionUpdate): void {
    if (update.sessionUpdate === 'tool_call') this.#prompt.requests++;
    if (update.sessionUpdate === 'usage_update' && update.used)
      this.#prompt.context = Math.max(update.used, this.#prompt.context ?? 0);
  }

  /** Returns the tokens of this process's answers so far. It falls when they turn out to be a running total. */
  add(count: TokenCount): TokenCount {
    if (!isEmpty(count)) {
      const { last, asRunningTotal, firstContext, outlivesProcess } = this.#history;
      const hasFallen = !isEmpty(subtractCounts(last, count));
      if (!this.#isSettled)
        this.#isRunningTotal = !hasFallen && (this.#isRunningTotal || this.#exceedsTurn(count));
      const isFirstOfProcess = isEmpty(this.#asTurns);
      this.#asTurns = addCounts(this.#asTurns, count);
      this.#history = {
        last: count,
        // A running total that has fallen was started again from zero.
        asRunningTotal: addCounts(asRunningTotal, hasFallen ? count : subtractCounts(count, last)),
        firstContext: firstContext ?? inputOf(count) / this.#prompt.requests,
        outlivesProcess: this.#isRunningTotal && (outlivesProcess || (isFirstOfProcess && !isEmpty(last))),
      };
    }
    return this.#isRunningTotal
      ? subtractCounts(this.#history.asRunningTotal, this.#recorded)
      : this.#asTurns;
  }

  /** Whether the input is too much for this turn, while its growth is what the turn would have sent. */
  #exceedsTurn(count: TokenCount): boolean {
    const { bytes, requests, context } = this.#prompt;
    const { last, firstContext } = this.#history;
    const [input, before] = [inputOf(count), inputOf(last)];
    const growth = input - before;
    if (context !== undefined)
      return input > context * requests && growth <= context * requests && growth >= context / 2;
    if (requests > 1 || firstContext === undefined) return false;
    // The context holds at most all that came before, and at least as much as it did at first.
    return input > before + last.output + bytes && growth >= firstContext;
  }
}
