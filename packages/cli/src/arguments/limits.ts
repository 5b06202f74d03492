import { FareroError, quote } from '@farero/base';
import { parseDuration, type Limits } from '@farero/sdk';
import type { LimitFlags } from './flags.ts';

/** The flag that sets each limit, as a hint writes it. */
export const LIMIT_FLAGS: Record<keyof Limits, string> = {
  maxParallel: '--max-parallel N',
  maxTasks: '--max-tasks N',
  maxTokens: '--max-tokens N',
  maxCost: '--max-cost USD',
  timeoutMs: '--timeout DURATION',
  idleTimeoutMs: '--idle-timeout DURATION',
  maxWaitMs: '--max-wait DURATION',
};

/** Only the limits that were given, so that spreading them keeps the others. */
export function limitsOf(flags: LimitFlags): Partial<Limits> {
  const { maxParallel, maxTasks, maxTokens, maxCost, timeout, idleTimeout, maxWait } = flags;
  const limits = {
    maxParallel,
    maxTasks,
    maxTokens,
    maxCost,
    timeoutMs: durationOf('--timeout', timeout),
    idleTimeoutMs: durationOf('--idle-timeout', idleTimeout),
    maxWaitMs: durationOf('--max-wait', maxWait, 0),
  };
  return Object.fromEntries(Object.entries(limits).filter(([, value]) => value !== undefined));
}

/** A flag's bad value is a usage error, whereas the same value in a settings file is a refusal. */
export function durationOf(flag: string, text: string | undefined, leastMs = 1): number | undefined {
  try {
    return text === undefined ? undefined : parseDuration(text, leastMs);
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    throw new FareroError('usage', 'bad-value', `${flag} cannot be ${quote(text)}.`, { hint: error.hint });
  }
}
