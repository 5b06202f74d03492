import type { Limits } from '@farero/sdk';
import { CONTROLS } from '../parts/advice.ts';

export type Limit = keyof Limits;

/** As typed, in the units that the labels name. */
export type TypedLimits = Partial<Record<Limit, string>>;

const MINUTE_MS = 60_000;

export const LIMIT_LABELS: Record<Limit, string> = {
  maxCost: CONTROLS['--max-cost'],
  maxTokens: CONTROLS['--max-tokens'],
  timeoutMs: CONTROLS['--timeout'],
  maxTasks: CONTROLS['--max-tasks'],
  maxParallel: CONTROLS['--max-parallel'],
  idleTimeoutMs: CONTROLS['--idle-timeout'],
  maxWaitMs: CONTROLS['--max-wait'],
};

export const isTime = (limit: string): boolean => limit.endsWith('Ms');

export function limitsOf(typed: TypedLimits): Partial<Limits> {
  // What is no number is left out of the plan that is shown. The form does not let it start a run.
  const given = Object.entries(typed).filter(([, text]) => text.trim() !== '' && !Number.isNaN(Number(text)));
  return Object.fromEntries(
    given.map(([limit, text]) => [
      limit,
      isTime(limit) ? Math.round(Number(text) * MINUTE_MS) : Number(text),
    ]),
  );
}

export function showLimit(limit: Limit, value: number): string {
  return String(isTime(limit) ? Number((value / MINUTE_MS).toFixed(2)) : value);
}
