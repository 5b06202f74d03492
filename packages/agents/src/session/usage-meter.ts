import { NO_USAGE, type Usage } from '@farero/workflows';
import type { Cost, Tokens } from '../acp/schemas.ts';

/** ACP counts cached and thought tokens apart from input and output. The engine counts them in. */
export function usageOfTokens(tokens: Tokens): Usage {
  return {
    ...NO_USAGE,
    inputTokens: tokens.inputTokens + (tokens.cachedReadTokens ?? 0) + (tokens.cachedWriteTokens ?? 0),
    outputTokens: tokens.outputTokens + (tokens.thoughtTokens ?? 0),
  };
}

/** Turns a session's running total of cost into increments. */
export class CostMeter {
  #total: number;

  constructor(total: number) {
    this.#total = total;
  }

  advance(cost: Cost | null | undefined): Usage | undefined {
    if (cost?.currency.toUpperCase() !== 'USD') return undefined;
    // A total that falls was started again from zero, as in a new process.
    const spent = cost.amount < this.#total ? cost.amount : cost.amount - this.#total;
    this.#total = cost.amount;
    return { ...NO_USAGE, cost: spent, costSource: 'reported' };
  }
}
