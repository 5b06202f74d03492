import { roleOf, type Plan, type PlanRole } from '../plan.ts';
import { findTask, type LiveTask, type RunState } from '../state.ts';

/** The oldest queued task that can have its role, a slot and the write turn all at once. */
export function nextToStart(plan: Plan, state: RunState): LiveTask | undefined {
  const started = state.tasks.filter((task) => task.phase !== 'queued');
  if (started.length === state.tasks.length) return undefined;

  const parents = new Set(state.tasks.map((task) => task.parent));
  if (started.filter((task) => !parents.has(task.id)).length >= state.limits.maxParallel) return undefined;

  const heldRoles = new Set(started.map((task) => task.role));
  const writers = started.filter((task) => needsWriteTurn(task, roleOf(plan, task.role)));
  return state.tasks.find((task) => {
    if (task.phase !== 'queued') return false;
    const role = roleOf(plan, task.role);
    if (heldRoles.has(task.role) && !role.concurrent && role.fanout === undefined) return false;
    return !needsWriteTurn(task, role) || writers.every((writer) => descendsFrom(state, task, writer.id));
  });
}

function needsWriteTurn(task: LiveTask, role: PlanRole): boolean {
  return task.parent !== undefined && !role.readOnly;
}

function descendsFrom(state: RunState, task: LiveTask, ancestor: string): boolean {
  const parent = findTask(state, task.parent);
  return parent !== undefined && (parent.id === ancestor || descendsFrom(state, parent, ancestor));
}
