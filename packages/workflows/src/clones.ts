import { roleOf, type Plan, type PlanRole } from './plan.ts';
import type { LiveTask } from './state.ts';

/** Whether each task of the role works in a private clone. Only in a repository, where a branch carries the work back. */
export function hasOwnClone(
  { roles, workspace }: Pick<Plan, 'roles' | 'workspace'>,
  role: PlanRole,
): boolean {
  const isParallel = role.concurrent || role.fanout !== undefined;
  return role !== roles[0] && !role.readOnly && isParallel && workspace.root !== undefined;
}

/** Whether any role may change the files of the folder that the run was started in. */
export function writesInCheckout(plan: Pick<Plan, 'roles' | 'workspace' | 'worktree'>): boolean {
  return !plan.worktree && plan.roles.some((role) => !role.readOnly && !hasOwnClone(plan, role));
}

/** For each live task that works in a member's clone, that member: the task itself, or its nearest such ancestor. */
export function cloneOwners(plan: Plan, tasks: readonly LiveTask[]): Map<string | undefined, LiveTask> {
  const owners = new Map<string | undefined, LiveTask>();
  for (const task of tasks) {
    const owner = hasOwnClone(plan, roleOf(plan, task.role)) ? task : owners.get(task.parent);
    if (owner) owners.set(task.id, owner);
  }
  return owners;
}
