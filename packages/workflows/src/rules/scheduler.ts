import { cloneOwners, hasOwnClone } from '../clones.ts';
import { roleOf, type Plan } from '../plan.ts';
import type { LiveTask, RunState } from '../state.ts';

/**
 * The queued tasks that can have their role, a slot and the write turn all at once, oldest first.
 * One pass is enough, because a start frees nothing for an older task.
 */
export function tasksToStart(plan: Plan, { tasks, limits }: RunState): LiveTask[] {
  const started = tasks.filter((task) => task.phase !== 'queued');
  if (started.length === tasks.length) return [];

  const parents = new Set(tasks.map((task) => task.parent));
  const freeSlots = limits.maxParallel - started.filter((task) => !parents.has(task.id)).length;
  const heldRoles = new Set(started.map((task) => task.role));
  // The write turn lets one writer at a time into a folder. The workspace has one, and so has each member's clone.
  const owners = cloneOwners(plan, tasks);
  // A writer lends its turn to its child, so the holders of one turn form a chain and only the newest matters.
  const writers = new Map(
    started.filter((task) => needsWriteTurn(plan, task)).map((task) => [owners.get(task.id), task]),
  );

  const starting: LiveTask[] = [];
  for (const task of tasks) {
    if (starting.length >= freeSlots) break;
    if (task.phase !== 'queued') continue;
    const role = roleOf(plan, task.role);
    if (heldRoles.has(task.role) && !role.concurrent && role.fanout === undefined) continue;
    if (needsWriteTurn(plan, task)) {
      const writer = writers.get(owners.get(task.id));
      // A read-only member delegates to no writer, so a writer that descends from the newest is its child.
      if (writer !== undefined && writer.id !== task.parent) continue;
      writers.set(owners.get(task.id), task);
    }
    heldRoles.add(task.role);
    starting.push(task);
  }
  return starting;
}

function needsWriteTurn(plan: Plan, task: LiveTask): boolean {
  const role = roleOf(plan, task.role);
  return task.parent !== undefined && !role.readOnly && !hasOwnClone(plan, role);
}
