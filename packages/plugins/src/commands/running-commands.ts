import { waitAtMost } from '@farero/base';
import { unlessAborted } from './unless-aborted.ts';

/** The package commands that one caller has under way. They outlive the tool calls that started them. */
export class RunningCommands {
  readonly #running = new Map<string, { ended: Promise<void>; controller: AbortController }>();
  readonly #onFault: (error: unknown) => void;
  #isStopped = false;

  constructor(onFault: (error: unknown) => void) {
    this.#onFault = onFault;
  }

  get size(): number {
    return this.#running.size;
  }

  get isStopped(): boolean {
    return this.#isStopped;
  }

  start(ticket: string, work: (signal: AbortSignal) => Promise<void>): void {
    const controller = new AbortController();
    if (this.#isStopped) controller.abort();
    const ended = work(controller.signal)
      .catch(this.#onFault)
      .finally(() => this.#running.delete(ticket));
    this.#running.set(ticket, { ended, controller });
  }

  /** Resolves when the ticket's command is not running here, after `timeoutMs`, or when `signal` aborts. */
  async wait(ticket: string, timeoutMs: number, signal: AbortSignal): Promise<void> {
    const command = this.#running.get(ticket);
    if (command) await unlessAborted(waitAtMost(timeoutMs, command.ended), signal);
  }

  /** Resolves once their processes are gone and their tickets say so. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    const commands = [...this.#running.values()];
    for (const { controller } of commands) controller.abort();
    await Promise.all(commands.map(({ ended }) => ended));
  }
}
