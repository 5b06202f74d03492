import { totalTokens, type Limits, type RunListing } from '@farero/sdk';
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
  const given = Object.entries(typed).filter(([, text]) => text !== '');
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

/** A round figure that leaves the run as much again as it has used. A last request can take it far past its limit. */
export function suggestLimit(limit: Limit, run: Pick<RunListing, 'usage'> & { limits: Limits }): string {
  const used = limit === 'maxCost' ? run.usage.cost : limit === 'maxTokens' ? totalTokens(run.usage) : 0;
  const wanted = (2 * Math.max(used ?? 0, run.limits[limit] ?? 0)) / (isTime(limit) ? MINUTE_MS : 1);
  const step = Math.max(limit === 'maxCost' ? 0.01 : 1, 10 ** Math.floor(Math.log10(wanted)));
  return String(Number((Math.ceil(wanted / step) * step).toFixed(2)));
}
