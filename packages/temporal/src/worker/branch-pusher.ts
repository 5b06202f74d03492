import { toChanges, type WorkPusher } from '@farero/runner';
import type { RemoteCheckout } from '@farero/sandbox';
import { ROOT_TASK, type Work } from '@farero/workflows';

/** Pushes saved work to the remote, where the next worker and the person find it. */
export class BranchPusher implements WorkPusher {
  readonly #checkout: RemoteCheckout;
  readonly #requireLease: () => Promise<void>;
  readonly #left: Map<string, Work['unsaved']>;
  #last: Promise<unknown> = Promise.resolve();

  /** `left` is what tasks have left unsaved in earlier stints, which their records go on naming. */
  constructor(
    checkout: RemoteCheckout,
    requireLease: () => Promise<void>,
    left: Map<string, Work['unsaved']>,
  ) {
    this.#left = left;
    this.#requireLease = requireLease;
    this.#checkout = checkout;
  }

  /** One at a time, since the root and a member may end their turns in the same clone. */
  push(task: string, save: () => Promise<Work | undefined>): Promise<Work | undefined> {
    const pushed = this.#last.then(async () =>
      this.#withLeft(task, await this.#pushSaved(task, await save())),
    );
    this.#last = pushed.catch(() => undefined);
    return pushed;
  }

  #withLeft(task: string, work: Work | undefined): Work | undefined {
    const [left, now] = [this.#left.get(task), work?.unsaved];
    if (left === undefined) return work;
    const unsaved = now
      ? { ...now, reason: `${now.reason} More is left in ${left.path}. ${left.reason}` }
      : left;
    return { ...work, unsaved };
  }

  async #pushSaved(task: string, work: Work | undefined): Promise<Work | undefined> {
    if (work?.saved) await this.#requireLease();
    if (task !== ROOT_TASK) {
      if (work?.saved) await this.#checkout.pushSideBranch(work.saved.branch);
      return work;
    }
    // The run's work began at the pinned commit, whichever workers did it.
    const whole = await this.#checkout.pushBranch(work?.saved?.tip ?? work?.saved?.to);
    const { roles } = work?.saved ?? {};
    return whole ? { ...work, saved: { ...whole, ...toChanges(whole.files), roles } } : work;
  }
}
