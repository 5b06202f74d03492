import { makePatch, topOf } from '@farero/sandbox';
import type { Store } from '@farero/store';
import { showRun } from '../show-run.ts';
import { recordOf } from './checkout-record.ts';
import { readChanges } from './read-changes.ts';
import type { RunChanges } from './run-changes.ts';

export async function showChanges(store: Store, id: string, task: string | undefined): Promise<RunChanges> {
  const run = showRun(store, id);
  const record = recordOf(store.home, id, run.plan);
  const { parts, unkept } = await readChanges(record, run, task);
  const patches = [];
  for (const { branch, changes } of parts) patches.push({ branch, ...(await makePatch(record, changes)) });
  return {
    id,
    checkout: topOf(run.plan.workspace),
    files: patches.flatMap(({ branch, files }) => files.map((file) => ({ ...file, branch }))),
    unkept,
    patch: patches.map(({ patch }) => patch).join(''),
  };
}
