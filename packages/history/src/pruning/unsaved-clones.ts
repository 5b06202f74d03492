import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@farero/base';
import { readPlan, readUnsavedClones, runFolder, type LinkedRun, type Store } from '@farero/store';
import { inspectClones } from '../clones/clone-site.ts';
import { requireRun } from '../find-run.ts';

/** In a run's folder, where a Temporal worker moves clones with unsaved work when the run comes back. */
export const KEPT_CLONES = 'kept';

/** For each run with a private clone that holds work which is on no branch: the clone's path and what it holds. */
export async function findUnsavedClones(store: Store, runs: LinkedRun[]): Promise<Map<string, string>> {
  const { home, database } = store;
  const found = new Map<string, string>();
  const seen = new Set<string>();
  for (const { id } of runs) {
    try {
      // The person may have worked in a clone since the run ended, or have taken what was left there.
      const clones = inspectClones(home, id, () => readPlan(database, requireRun(store, id)));
      for await (const { path, reason } of clones) {
        seen.add(path);
        if (reason !== undefined) found.set(id, `${path}. ${reason}`);
      }
    } catch (error) {
      // A damaged record must not stop the pruning of other runs.
      found.set(id, `${runFolder(home, id)}. Its clones cannot be looked at. ${messageOf(error)}`);
    }
    const kept = join(runFolder(home, id), KEPT_CLONES);
    const setAside = existsSync(kept) ? readdirSync(kept).map((name) => join(kept, name)) : [];
    const other = [...readUnsavedClones(database, id), ...setAside].find(
      (path) => !seen.has(path) && existsSync(path),
    );
    if (other !== undefined) found.set(id, `${other}.`);
  }
  return found;
}
