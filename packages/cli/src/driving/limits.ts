import type { Limits } from '@farero/runner';
import type { LimitFlags } from '../arguments/flags.ts';

/** The flag that sets each limit, as a hint writes it. */
export const LIMIT_FLAGS: Record<keyof Limits, string> = {
  maxParallel: '--max-parallel N',
  maxTasks: '--max-tasks N',
  maxTokens: '--max-tokens N',
  maxCost: '--max-cost USD',
  timeoutMs: '--timeout DURATION',
  idleTimeoutMs: '--idle-timeout DURATION',
};

/** Only the limits that were given, so that spreading them keeps the others. */
export function limitsOf(flags: LimitFlags): Partial<Limits> {
  const { maxParallel, maxTasks, maxTokens, maxCost, timeout, idleTimeout } = flags;
  const limits = {
    maxParallel,
    maxTasks,
    maxTokens,
    maxCost,
    timeoutMs: timeout,
    idleTimeoutMs: idleTimeout,
  };
  return Object.fromEntries(Object.entries(limits).filter(([, value]) => value !== undefined));
}
