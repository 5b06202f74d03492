import { toText, topOf } from '@farero/sandbox';
import type { Store } from '@farero/store';
import type { RunView } from '../run-view.ts';
import { branchesToApply } from '../work-to-apply.ts';
import { recordOf } from './checkout-record.ts';

/** Where a run's work is, by its own record. The person may have edited the files since. */
export interface WorkState {
  checkout: string;
  /** The branches that `apply` takes in. */
  branches: string[];
  /** Some of the work has not been put in the checkout, or has been taken back. */
  canApply: boolean;
  canUndo: boolean;
  /** The files that `apply` could not merge. */
  conflicts: string[];
  /** A command that is under way, or was cut short. Repeating it finishes it. */
  unfinished?: 'apply' | 'undo';
}

export async function readWorkState({ home }: Store, run: RunView): Promise<WorkState> {
  const record = recordOf(home, run.id, run.plan);
  const { rounds, steps, unfinished } = await record.readLedger();
  const branches = branchesToApply(run);
  const hasEdits = (edit: string): boolean => record.readEdit(edit).changes.length > 0;
  const [appliedRounds, appliedWork] = [
    steps.flatMap((step) => step.rounds),
    steps.flatMap((step) => step.works),
  ];
  return {
    checkout: topOf(run.plan.workspace),
    branches: branches.map(({ branch }) => branch),
    canApply:
      unfinished !== undefined ||
      rounds.some((edit, round) => !appliedRounds.includes(round) && hasEdits(edit)) ||
      branches.some(({ to }) => !appliedWork.some((work) => work.to === to)),
    // A round is still open if the run's process died in it.
    canUndo: unfinished !== undefined || steps.length > 0 || (await record.hasOpenRound()),
    conflicts: [...new Set(steps.flatMap(({ conflicts }) => conflicts.map(({ path }) => toText(path))))],
    unfinished: unfinished?.command,
  };
}
