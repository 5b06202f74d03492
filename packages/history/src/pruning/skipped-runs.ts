import type { LinkedRun } from '@farero/store';
import type { SkippedRun } from './pruning.ts';

/**
 * Why the selected runs of a chain of follow-ups must stay. Empty if the chain can be deleted.
 * A chain shares a conversation and a clone, so it is deleted whole or not at all.
 */
export function findSkippedRuns(
  chain: LinkedRun[],
  selected: ReadonlySet<string>,
  unsaved: ReadonlyMap<string, string>,
): SkippedRun[] {
  const own = new Map(chain.map((run) => [run.id, findOwnReason(run, unsaved.get(run.id))]));
  const kept = chain.findLast(({ id }) => !selected.has(id) || own.get(id) !== undefined);
  if (kept === undefined) return [];
  const message = `It is in one line of follow-ups with ${kept.id}, which stays.`;
  return chain
    .filter(({ id }) => selected.has(id))
    .map(({ id }) => own.get(id) ?? { id, code: 'linked', message });
}

/** `unsaved` is a folder's path and what it holds, ending in a full stop. */
function findOwnReason({ id, endedAt }: LinkedRun, unsaved: string | undefined): SkippedRun | undefined {
  if (endedAt === null)
    return { id, code: 'unfinished', message: `It has not ended. To end it: farero runs cancel ${id}` };
  if (unsaved === undefined) return undefined;
  const message = `Work that is on no branch is left in ${unsaved} Take what you need, and delete that folder.`;
  return { id, code: 'unsaved-work', message };
}
