import { FareroError, hasCode } from '@farero/base';
import { listChanges, type RoundChanges } from '@farero/sandbox';
import type { RunView } from '../run-view.ts';

/** Refuses a run that changed the checkout but kept no copies, as runs did up to store version 8. */
export function refuseUnkeptRun({ id, changes, plan }: RunView): void {
  if (plan.worktree || !changes?.count) return;
  throw new FareroError('refused', 'nothing-kept', `No copy was kept of the files that run ${id} changed.`, {
    hint: `See their names with: farero runs show ${id}. Then use git diff and git restore.`,
  });
}

/** The changed files that have no kept copy, as in a run that was paused at store version 8 and resumed later. */
export function changedBeforeKept({ changes, plan }: RunView, rounds: RoundChanges | undefined): string[] {
  if (plan.worktree || !changes?.count) return [];
  const { changes: recorded = [], unkept = [] } = rounds ?? {};
  const known = new Set([...listChanges(recorded).map(({ path }) => path), ...unkept]);
  return changes.files.filter((path) => !known.has(path));
}

/** A run that cannot be found has most often been pruned, and its branches are then still there. */
export function explainPruned(name: string, error: unknown): unknown {
  if (!hasCode(error, 'unknown-run') || !/^[0-9a-f]{4,12}$/.test(name)) return error;
  const message = `No run is named ${name}. If it has been pruned, it can be neither applied nor undone.`;
  return new FareroError('usage', 'unknown-run', message, {
    hint: `Its branches stay, for git merge: git branch --list 'farero/${name}*'. See the runs: farero runs list`,
  });
}
