import { NO_USAGE, type Usage } from '@farero/workflows';
import type { Tokens } from '../acp/schemas.ts';

/** Tokens by price class. The four figures do not overlap. */
export interface TokenCount {
  freshInput: number;
  cachedRead: number;
  cachedWrite: number;
  /** Thoughts included. */
  output: number;
}

export const NO_TOKENS: TokenCount = { freshInput: 0, cachedRead: 0, cachedWrite: 0, output: 0 };

/** ACP counts cached and thought tokens apart from input and output. */
export function countOfAcp(tokens: Tokens): TokenCount {
  return {
    freshInput: tokens.inputTokens,
    cachedRead: tokens.cachedReadTokens ?? 0,
    cachedWrite: tokens.cachedWriteTokens ?? 0,
    output: tokens.outputTokens + (tokens.thoughtTokens ?? 0),
  };
}

/** Many agents pass on their vendor's figures, where input includes cached tokens and output thoughts. The total shows it. */
export function countByTotal(tokens: Tokens): TokenCount {
  const count = countOfAcp(tokens);
  const [cached, thoughts] = [count.cachedRead + count.cachedWrite, tokens.thoughtTokens ?? 0];
  const twice = inputOf(count) + count.output - (tokens.totalTokens ?? NaN);
  const hasCached = twice === cached || twice === cached + thoughts;
  const hasThoughts = twice === cached + thoughts || (!hasCached && twice === thoughts);
  const output = hasThoughts ? tokens.outputTokens : count.output;
  return hasCached ? splitInput(tokens.inputTokens, { ...count, output }) : { ...count, output };
}

export function inputOf({ freshInput, cachedRead, cachedWrite }: TokenCount): number {
  return freshInput + cachedRead + cachedWrite;
}

/** For figures whose `input` includes the cached tokens. */
export function splitInput(input: number, rest: Omit<TokenCount, 'freshInput'>): TokenCount {
  return { ...rest, freshInput: Math.max(0, input - rest.cachedRead - rest.cachedWrite) };
}

export function countOfUsage(usage: Usage): TokenCount {
  const { cachedReadTokens: cachedRead = 0, cachedWriteTokens: cachedWrite = 0 } = usage;
  return splitInput(usage.inputTokens ?? 0, { cachedRead, cachedWrite, output: usage.outputTokens ?? 0 });
}

export function usageOfCount({ freshInput, cachedRead, cachedWrite, output }: TokenCount): Usage {
  return {
    ...NO_USAGE,
    inputTokens: freshInput + cachedRead + cachedWrite,
    outputTokens: output,
    ...(cachedRead > 0 && { cachedReadTokens: cachedRead }),
    ...(cachedWrite > 0 && { cachedWriteTokens: cachedWrite }),
  };
}

export function addCounts(a: TokenCount, b: TokenCount): TokenCount {
  return combine(a, b, (x, y) => x + y);
}

/** Subtracts figure by figure, never going below zero. */
export function subtractCounts(a: TokenCount, b: TokenCount): TokenCount {
  return combine(a, b, (x, y) => Math.max(0, x - y));
}

export function maxCounts(a: TokenCount, b: TokenCount): TokenCount {
  return combine(a, b, Math.max);
}

export function isEmpty({ freshInput, cachedRead, cachedWrite, output }: TokenCount): boolean {
  return freshInput + cachedRead + cachedWrite + output === 0;
}

function combine(a: TokenCount, b: TokenCount, join: (x: number, y: number) => number): TokenCount {
  return {
    freshInput: join(a.freshInput, b.freshInput),
    cachedRead: join(a.cachedRead, b.cachedRead),
    cachedWrite: join(a.cachedWrite, b.cachedWrite),
    output: join(a.output, b.output),
  };
}
