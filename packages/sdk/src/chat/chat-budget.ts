// The limits of one run also bound a chat's tasks together.
import { figure } from '@farero/base';
import { ToolRefusal } from '@farero/plugins';
import { readRun, type Engine, type RunRow } from '@farero/store';
import { totalTokens, type Limits } from '@farero/workflows';

const SPENT = {
  maxTokens: ({ usage }: RunRow): number => totalTokens(usage) ?? 0,
  maxCost: ({ usage }: RunRow): number => usage.cost ?? 0,
};

/**
 * Each task is a run with an owner of its own, which cannot see what the others spend. So an open task holds its whole
 * allowance, and the rest is divided among the tasks that could still run beside it. Throws if there is no room.
 *
 * `earlier` are the runs of this chat, and `active` the open runs of all chats.
 */
export function limitsOfNextTask(
  engine: Engine,
  limits: Limits,
  earlier: string[],
  active: string[],
): Limits {
  const { maxParallel, maxTasks } = limits;
  if (active.length >= maxParallel) {
    throw new ToolRefusal(
      `Chats in this repository are at their limit of ${maxParallel} open tasks. ` +
        'Wait for one with list_delegations, giving "all" and "wait", and then try again.',
    );
  }
  if (earlier.length >= maxTasks) throw limitReached('maxTasks', maxTasks);

  const runs = earlier.flatMap((id) => readRun(engine.database, id) ?? []);
  const open = runs.filter(({ id }) => active.includes(id));
  const freeSlots = Math.min(maxParallel - open.length, maxTasks - earlier.length);
  const share = (name: keyof typeof SPENT, stepsPerUnit: number): number | undefined => {
    const limit = limits[name];
    if (limit === undefined) return undefined;
    const held = (run: RunRow): number =>
      Math.max(SPENT[name](run), open.includes(run) ? (run.limits[name] ?? 0) : 0);
    const left = limit - runs.reduce((sum, run) => sum + held(run), 0);
    if (left <= 0) throw limitReached(name, limit);
    return Math.min(limit, Math.ceil((left * stepsPerUnit) / freeSlots) / stepsPerUnit);
  };
  // In whole tokens and whole cents.
  return { ...limits, maxTokens: share('maxTokens', 1), maxCost: share('maxCost', 100) };
}

function limitReached(name: keyof Limits, limit: number): ToolRefusal {
  return new ToolRefusal(
    `This chat's tasks have reached limits.${name}, which is ${figure(limit)}. Only the user may raise it.`,
  );
}
