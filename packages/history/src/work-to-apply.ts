import { FareroError } from '@farero/base';
import { roleOf, ROOT_TASK } from '@farero/workflows';
import type { RunView } from './run-view.ts';

type Branch = RunView['branches'][number];
type RunWithBranches = Pick<RunView, 'id' | 'plan' | 'tasks' | 'branches' | 'changes'>;

/**
 * The branches that make up a run's work, or else the one of `task`. A parent that changed files has chosen what to take
 * in from its members, so theirs do not count.
 */
export function branchesToApply(run: RunWithBranches, task?: string): Branch[] {
  const branches = run.branches.filter(({ count }) => count > 0);
  if (task !== undefined) return [requireBranch(run, branches, task)];
  const owners = new Set(branches.map((branch) => branch.task));
  const tasks = new Map(run.tasks.map((one) => [one.id, one]));
  const mergesOwnWork = (id: string | undefined): boolean => {
    const parent = tasks.get(id ?? '');
    if (parent === undefined || roleOf(run.plan, parent.role).readOnly) return false;
    return owners.has(parent.id) || (parent.id === ROOT_TASK && (run.changes?.count ?? 0) > 0);
  };
  return branches.filter((branch) => !mergesOwnWork(tasks.get(branch.task)?.parent));
}

function requireBranch({ id }: RunWithBranches, branches: Branch[], task: string): Branch {
  const found = branches.find((branch) => branch.task === task || branch.branch === task);
  if (found) return found;
  const others = branches.map((branch) => branch.task).join(', ');
  throw new FareroError('usage', 'no-branch', `No branch of run ${id} has the work of ${task}.`, {
    hint: others === '' ? 'Leave the task out.' : `Choose from: ${others}.`,
  });
}
