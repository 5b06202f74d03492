import { FareroError, quote } from '@farero/base';
import { parseDuration, type Limits } from '@farero/sdk';
import type { LimitFlags } from './flags.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

const LIMIT_FLAGS: Record<keyof Limits, string> = {
  maxParallel: '--max-parallel',
  maxTasks: '--max-tasks',
  maxTokens: '--max-tokens',
  maxCost: '--max-cost',
  timeoutMs: '--timeout',
  idleTimeoutMs: '--idle-timeout',
  maxWaitMs: '--max-wait',
};

/** The flags that set these limits, as a hint writes them. */
export function limitFlags(limits: Partial<Limits>): string {
  const duration = (ms: number): string => (ms % HOUR_MS === 0 ? `${ms / HOUR_MS}h` : `${ms / MINUTE_MS}m`);
  return (Object.entries(limits) as [keyof Limits, number][])
    .map(([name, value]) => `${LIMIT_FLAGS[name]} ${name.endsWith('Ms') ? duration(value) : value}`)
    .join(' ');
}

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
