import {
  addCounts,
  inputOf,
  maxCounts,
  NO_TOKENS,
  splitInput,
  subtractCounts,
  type TokenCount,
} from './token-count.ts';

/** An agent tells of a request when its tool calls have ended, and that message may be overtaken by its next request. */
const UNREPORTED_REQUESTS = 2;

/**
 * The tokens that the key relay has seen and the agent has not reported, such as those of its commands' own requests.
 * They are counted in advance, and what the agent reports later is set against them, so nothing counts twice. For
 * example, with 500 relayed and 300 reported the advance is 200, and a further report of 150 adds nothing.
 */
export class RelayedTokens {
  readonly #recent: TokenCount[] = [];
  #total = NO_TOKENS;
  #advance = NO_TOKENS;
  #priced = NO_TOKENS;

  add(request: TokenCount): void {
    if (this.#recent.push(request) > UNREPORTED_REQUESTS) this.#settle(1);
  }

  /** The agent has reported all that it is going to. */
  endTurn(): void {
    this.#settle(this.#recent.length);
  }

  /** What is newly known to be missing from the agent's `reported` total. */
  takeMissing(reported: TokenCount): TokenCount {
    const missing = excessOver(this.#total, addCounts(reported, this.#advance));
    this.#advance = addCounts(this.#advance, missing);
    return missing;
  }

  /** The part of a new report that was not counted in advance. */
  takeUncounted(report: TokenCount): TokenCount {
    const rest = excessOver(report, this.#advance);
    this.#advance = excessOver(this.#advance, report);
    return rest;
  }

  /** The part of the advance that no earlier call has returned. A cost that the agent reports does not cover it. */
  takeUnpriced(): TokenCount {
    const rest = excessOver(this.#advance, this.#priced);
    this.#priced = maxCounts(this.#priced, this.#advance);
    return rest;
  }

  #settle(requests: number): void {
    this.#total = this.#recent.splice(0, requests).reduce(addCounts, this.#total);
  }
}

/** Input is compared as a whole, since a server and an agent may disagree on how much of it was cached. */
function excessOver(tokens: TokenCount, other: TokenCount): TokenCount {
  const input = Math.max(0, inputOf(tokens) - inputOf(other));
  const more = subtractCounts(tokens, other);
  const cachedRead = Math.min(more.cachedRead, input);
  const cachedWrite = Math.min(more.cachedWrite, input - cachedRead);
  return splitInput(input, { cachedRead, cachedWrite, output: more.output });
}
