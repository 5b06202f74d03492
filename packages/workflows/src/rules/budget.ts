import type { Reason } from '../events.ts';
import type { Limits } from '../limits.ts';
import type { RunState } from '../state.ts';
import { totalTokens, type Usage } from '../usage.ts';

/** The limit on tokens, cost or time that the run has reached, if any. */
export function reachedLimit(state: RunState, now: number): Reason | undefined {
  const spent = reachedSpendingLimit(state.usage, state.limits);
  if (spent !== undefined || now < timeUpAt(state)) return spent;
  return { code: 'limit', limit: 'timeoutMs', message: 'The run reached its time limit.' };
}

export function reachedSpendingLimit(usage: Usage, limits: Limits): Reason | undefined {
  const { maxTokens = Infinity, maxCost = Infinity } = limits;
  if ((totalTokens(usage) ?? 0) >= maxTokens) {
    return {
      code: 'limit',
      limit: 'maxTokens',
      message: `The run reached its limit of ${maxTokens} tokens.`,
    };
  }
  if ((usage.cost ?? 0) < maxCost) return undefined;
  const caveat = usage.assumedCost ? ' A model with no price was counted at a high rate.' : '';
  return {
    code: 'limit',
    limit: 'maxCost',
    message: `The run reached its cost limit of $${maxCost}.${caveat}`,
  };
}

/** When a running run will have used all its time. */
export function timeUpAt({ at, limits, runningMs }: RunState): number {
  return at + (limits.timeoutMs ?? Infinity) - runningMs;
}
