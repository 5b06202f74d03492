import { toChanges, type WorkPusher } from '@farero/runner';
import type { RemoteCheckout } from '@farero/sandbox';
import { ROOT_TASK, type Work } from '@farero/workflows';
import type { UnsavedByTask } from './run-folder.ts';

/** Pushes saved work to the remote, where the next worker and the person find it. */
export function branchPusher(
  checkout: RemoteCheckout,
  requireLease: () => Promise<void>,
  left: UnsavedByTask,
): WorkPusher {
  let last: Promise<unknown> = Promise.resolve();

  async function pushSaved(task: string, work: Work | undefined): Promise<Work | undefined> {
    if (work?.saved) await requireLease();
    if (task !== ROOT_TASK) {
      if (work?.saved) await checkout.pushSideBranch(work.saved.branch);
      return work;
    }
    // The record covers all work since the pinned commit, by any worker.
    const whole = await checkout.pushBranch(work?.saved?.tip ?? work?.saved?.to);
    const { roles } = work?.saved ?? {};
    return whole ? { ...work, saved: { ...whole, ...toChanges(whole.files), roles } } : work;
  }

  return {
    push(task, save) {
      // One push at a time, since the root and a member may end their turns in the same clone.
      const pushed = last.then(async () => withUnsaved(await pushSaved(task, await save()), left.get(task)));
      last = pushed.catch(() => undefined);
      return pushed;
    },
  };
}

/** A task's record must go on naming the work that earlier leases left unsaved. */
function withUnsaved(work: Work | undefined, left: Work['unsaved']): Work | undefined {
  if (left === undefined) return work;
  const now = work?.unsaved;
  const unsaved = now
    ? { ...now, reason: `${now.reason} More is left in ${left.path}. ${left.reason}` }
    : left;
  return { ...work, unsaved };
}
