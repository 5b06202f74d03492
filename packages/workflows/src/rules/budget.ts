import type { Reason } from '../events.ts';
import type { RunState } from '../state.ts';
import { totalTokens } from '../usage.ts';

/** The limit on tokens, cost or time that the run has reached, if any. */
export function reachedLimit(state: RunState, now: number): Reason | undefined {
  const { maxTokens = Infinity, maxCost = Infinity } = state.limits;
  if ((totalTokens(state.usage) ?? 0) >= maxTokens) {
    return {
      code: 'limit',
      limit: 'maxTokens',
      message: `The run reached its limit of ${maxTokens} tokens.`,
    };
  }
  if ((state.usage.cost ?? 0) >= maxCost) {
    return { code: 'limit', limit: 'maxCost', message: `The run reached its cost limit of $${maxCost}.` };
  }
  if (now >= timeUpAt(state)) {
    return { code: 'limit', limit: 'timeoutMs', message: 'The run reached its time limit.' };
  }
  return undefined;
}

/** When a running run will have used all its time. */
export function timeUpAt({ at, limits, runningMs }: RunState): number {
  return at + (limits.timeoutMs ?? Infinity) - runningMs;
}
