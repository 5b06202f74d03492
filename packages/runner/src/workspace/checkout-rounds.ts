import { isRefusal } from '@farero/base';
import { requireWorkspaceToResume } from '@farero/planner';
import type { Host } from '../host/host.ts';
import { recordChanges } from './changes.ts';
import { keepCheckout } from './keep-checkout.ts';

/**
 * A wait for a quota takes hours, in which the person goes on working. So the checkout is treated as at a pause and a
 * resume: their edits are not the run's, and no writer goes on after they have switched branch.
 */
export class CheckoutRounds {
  /** Resolves when the last step is over. It never rejects. */
  settled: Promise<void> = Promise.resolve();
  readonly #host: Host;
  #isOpen = true;

  constructor(host: Host) {
    this.#host = host;
  }

  end(agentsGone: Promise<void>): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.settled = Promise.all([this.settled, agentsGone]).then(() => recordChanges(this.#host));
  }

  begin(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    this.settled = this.settled.then(() => this.#keep()).catch((error: unknown) => this.#stop(error));
  }

  async #keep(): Promise<void> {
    const { engine, run, resources, options, sandboxes } = this.#host;
    await requireWorkspaceToResume(run.id, run.plan);
    await keepCheckout(engine.home, run.id, run.plan, { user: resources.user, onWarning: options.onWarning });
    sandboxes.forgetUnkept();
  }

  #stop(error: unknown): void {
    if (isRefusal(error)) {
      this.#host.dispatch({ type: 'pause', reason: { code: error.code, message: error.message } });
    } else this.#host.abandon(error);
  }
}
