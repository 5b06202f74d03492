import { readState, type Database } from '@farero/store';
import { totalTokens, type Limits } from '@farero/workflows';
import type { RunView } from './run-view.ts';

const MINUTE_MS = 60_000;
const ROUND_MINUTES = [1, 2, 5, 10, 20, 30, 60];

type LimitedRun = Pick<RunView, 'id' | 'plan' | 'reason' | 'limits' | 'usage' | 'taskCount'>;

/** For a run that a limit has paused: each limit that it has reached, at a round figure of at least twice what it used. */
export function suggestLimits(database: Database, run: LimitedRun): Partial<Limits> | undefined {
  const { id, plan, reason, limits, usage, taskCount } = run;
  if (reason?.limit === undefined) return undefined;
  const used: Partial<Limits> = {
    maxTokens: totalTokens(usage) ?? 0,
    maxCost: usage.cost ?? 0,
    // These two are raised only if the reason names them. The running time is stored nowhere but in the journal.
    ...(reason.limit === 'maxTasks' && { maxTasks: taskCount }),
    ...(reason.limit === 'timeoutMs' && { timeoutMs: readState(database, id, plan).runningMs }),
  };
  const suggested: Partial<Limits> = {};
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const [limit = Infinity, spent = 0] = [limits[name], used[name]];
    if (name !== reason.limit && (used[name] === undefined || spent < limit)) continue;
    const least = 2 * Math.max(limit, spent);
    suggested[name] = name.endsWith('Ms') ? roundTime(least) : roundUp(Math.max(least, 0.01));
  }
  return suggested;
}

/** To 1, 2 or 5 times a power of ten. */
function roundUp(value: number): number {
  const power = Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((round) => round >= value) ?? value;
}

/** To whole minutes, or above an hour to whole hours. */
function roundTime(ms: number): number {
  const minutes = ms / MINUTE_MS;
  return MINUTE_MS * (ROUND_MINUTES.find((round) => round >= minutes) ?? 60 * Math.ceil(minutes / 60));
}
