import { roundCost, type Usage } from './usage.ts';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cachedRead: number;
  cachedWrite: number;
}

export interface Price extends Rates {
  /** `assumed` is the high rate for a model that neither settings nor the table price. */
  source: 'settings' | 'table' | 'assumed';
  /** The rates for a request with more input tokens than `above`. */
  longContext?: Rates & { above: number };
  /** What the rates are multiplied by in fast mode. */
  fastFactor?: number;
}

/** The plans of earlier releases have only two rates, and only from settings. */
export type PlanPrice = Price | Pick<Rates, 'input' | 'output'>;

const PRICED_TOKENS = 1_000_000;

/** `tokens` with their estimated cost. Only the tokens of one request can tell that its context was long. */
export function estimateCost(
  tokens: Usage,
  price: Price,
  { isOneRequest, fast }: { isOneRequest: boolean; fast?: boolean },
): Usage {
  const { cachedReadTokens: read = 0, cachedWriteTokens: written = 0 } = tokens;
  const input = tokens.inputTokens ?? 0;
  const { longContext, fastFactor = 1 } = price;
  const rates = isOneRequest && longContext && input > longContext.above ? longContext : price;
  const sum =
    (input - read - written) * rates.input +
    read * rates.cachedRead +
    written * rates.cachedWrite +
    (tokens.outputTokens ?? 0) * rates.output;
  const cost = roundCost((sum * (fast ? fastFactor : 1)) / PRICED_TOKENS);
  return {
    ...tokens,
    cost,
    costSource: 'estimated',
    ...(cost > 0 && { estimatedCost: cost }),
    ...(cost > 0 && price.source === 'assumed' && { assumedCost: cost }),
  };
}
