import { toText, topOf } from '@farero/sandbox';
import { findFollowUp, type Store } from '@farero/store';
import { earlierRunsInClone } from '../earlier-runs.ts';
import type { RunView } from '../run-view.ts';
import { branchesToApply } from '../work-to-apply.ts';
import { recordOf } from './checkout-record.ts';

/** Where a run's work is, by the records. The person may have edited the files since. */
export interface WorkState {
  checkout: string;
  /** The branches that `apply` takes in. */
  branches: string[];
  /** Some of the work has not been put in the checkout by this run's record, or has been taken back. */
  canApply: boolean;
  canUndo: boolean;
  /** The runs that share its clone and have been applied, and so have brought all or part of its work. */
  appliedWith: string[];
  /** The files that `apply` could not merge. */
  conflicts: string[];
  /** What is under way, or was cut short. A `round` is the work of the run's writers in the checkout itself. */
  unfinished?: 'apply' | 'undo' | 'round';
}

export async function readWorkState(store: Store, run: RunView): Promise<WorkState> {
  const record = recordOf(store.home, run.id, run.plan);
  const { rounds, steps, unfinished: command } = await record.readLedger();
  const unfinished = command?.command ?? ((await record.hasOpenRound()) ? 'round' : undefined);
  const branches = branchesToApply(run);
  const [appliedRounds, appliedWork] = [
    steps.flatMap((step) => step.rounds),
    steps.flatMap((step) => step.works),
  ];
  return {
    checkout: topOf(run.plan.workspace),
    branches: branches.map(({ branch }) => branch),
    canApply:
      command !== undefined ||
      rounds.some(
        (edit, round) => !appliedRounds.includes(round) && record.readEdit(edit).changes.length > 0,
      ) ||
      branches.some(({ to }) => !appliedWork.some((work) => work.to === to)),
    canUndo: unfinished !== undefined || steps.length > 0,
    appliedWith: run.plan.worktree ? await findAppliedInClone(store, run) : [],
    conflicts: [...new Set(steps.flatMap(({ conflicts }) => conflicts.map(({ path }) => toText(path))))],
    unfinished,
  };
}

async function findAppliedInClone({ home, database }: Store, { id, plan }: RunView): Promise<string[]> {
  const others = earlierRunsInClone(database, plan).map((earlier) => earlier.id);
  for (let next = findFollowUp(database, id); next !== undefined; next = findFollowUp(database, next))
    others.push(next);
  const ledgers = await Promise.all(others.map((other) => recordOf(home, other, plan).readLedger()));
  return others.filter((_, index) => ledgers[index]?.steps.length);
}
