import { makePatch, readBranchChanges, readRoundChanges, topOf } from '@farero/sandbox';
import type { Store } from '@farero/store';
import { showRun } from '../show-run.ts';
import { branchesToApply } from '../work-to-apply.ts';
import { isSandboxed, recordOf } from './checkout-record.ts';
import { changedBeforeKept, refuseUnkeptRun } from './missing-record.ts';
import type { RunChanges } from './run-changes.ts';

export async function showChanges(store: Store, id: string, task: string | undefined): Promise<RunChanges> {
  const run = showRun(store, id);
  const record = recordOf(store.home, id, run.plan);
  const inPlace = task === undefined ? await readRoundChanges(record) : undefined;
  if (task === undefined && inPlace === undefined) refuseUnkeptRun(run);

  const parts = [
    { branch: undefined as string | undefined, ...(await makePatch(record, inPlace?.changes ?? [])) },
  ];
  for (const work of branchesToApply(run, task)) {
    const changes = await readBranchChanges(record, work, { sandboxed: isSandboxed(run.plan) });
    parts.push({ branch: work.branch, ...(await makePatch(record, changes)) });
  }
  return {
    id,
    checkout: topOf(run.plan.workspace),
    files: parts.flatMap(({ branch, files }) => files.map((file) => ({ ...file, branch }))),
    unkept: inPlace ? [...inPlace.unkept, ...changedBeforeKept(run, inPlace)] : [],
    patch: parts.map(({ patch }) => patch).join(''),
  };
}
