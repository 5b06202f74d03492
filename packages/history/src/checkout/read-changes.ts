import { readBranchChanges, readRoundChanges, type CheckoutRecord, type RoundChanges } from '@farero/sandbox';
import type { RunView } from '../run-view.ts';
import { branchesToApply } from '../work-to-apply.ts';
import { isSandboxed } from './checkout-record.ts';
import { changedBeforeKept, refuseUnkeptRun } from './missing-record.ts';

interface Part {
  /** Absent for what was changed in the checkout itself. */
  branch?: string;
  changes: RoundChanges['changes'];
}

/** What a run changed in the checkout and on its branches, or else on the branch of `task`. */
export async function readChanges(
  record: CheckoutRecord,
  run: RunView,
  task?: string,
): Promise<{ parts: Part[]; unkept: string[] }> {
  const inPlace = task === undefined ? await readRoundChanges(record) : undefined;
  if (task === undefined && inPlace === undefined) refuseUnkeptRun(run);

  const parts: Part[] = [{ changes: inPlace?.changes ?? [] }];
  for (const work of branchesToApply(run, task)) {
    const changes = await readBranchChanges(record, work, { sandboxed: isSandboxed(run.plan) });
    parts.push({ branch: work.branch, changes });
  }
  return { parts, unkept: inPlace ? [...inPlace.unkept, ...changedBeforeKept(run, inPlace)] : [] };
}
