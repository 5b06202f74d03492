import { requireWorkspaceToResume } from '@farero/planner';
import type { HostPort } from '../host/host-port.ts';
import { pauseOrAbandon } from '../host/pause-or-abandon.ts';
import { recordChanges } from './changes.ts';
import { keepCheckout } from './keep-checkout.ts';
import type { RunSandboxes } from './run-sandboxes.ts';

type Port = Pick<HostPort, 'engine' | 'run' | 'resources' | 'warn' | 'log' | 'dispatch' | 'abandon'> & {
  sandboxes: RunSandboxes;
};

/**
 * A round is a stretch of time in which changes to the checkout count as the run's. A wait for a quota can take hours,
 * in which the person goes on working, so it ends the round as a pause does. Their edits are then not undone with the
 * run's, and no writer goes on after they have switched branch.
 */
export class CheckoutRounds {
  /** Resolves when the latest `begin` or `end` has done its work. It never rejects. */
  settled: Promise<void> = Promise.resolve();
  readonly #host: Port;
  #isOpen = true;

  constructor(host: Port) {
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
    this.settled = this.settled
      .then(() => this.#keep())
      .catch((error: unknown) => pauseOrAbandon(this.#host, error));
  }

  async #keep(): Promise<void> {
    const { engine, run, resources, sandboxes } = this.#host;
    await requireWorkspaceToResume(run.id, run.plan);
    const onWarning = (text: string): void => this.#host.warn(text);
    await keepCheckout(engine.home, run.id, run.plan, { user: resources.user, onWarning });
    sandboxes.forgetUnkept();
  }
}
