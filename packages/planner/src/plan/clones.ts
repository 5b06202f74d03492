import { FareroError } from '@farero/base';
import { hasOwnClone, type Plan } from '@farero/workflows';

export function makesClones(plan: Plan): boolean {
  return plan.worktree || plan.roles.some((role) => hasOwnClone(plan, role));
}

/** Refuses `--worktree` and `--setup` where they would have no effect. */
export function checkClones(plan: Plan): void {
  if (plan.worktree && plan.workspace.root === undefined) {
    throw new FareroError(
      'refused',
      'no-repository',
      `A private clone (--worktree) needs git, and ${plan.workspace.path} is not in a repository.`,
      {
        hint: 'Start the run in a repository. To make one here: git init',
      },
    );
  }
  if (plan.setup === undefined || makesClones(plan)) return;
  throw new FareroError(
    'usage',
    'nothing-to-set-up',
    '--setup prepares private clones, and this run makes none.',
    {
      hint: 'Add --worktree, or run the command yourself before you start.',
    },
  );
}
