import { setMaxListeners } from 'node:events';
import { waitAtMost } from '@farero/base';
import { unlessAborted } from './unless-aborted.ts';

/** The package commands that one caller has under way. They outlive the tool calls that started them. */
export class RunningCommands {
  readonly #running = new Map<string, Promise<void>>();
  readonly #abort = new AbortController();
  readonly #onFault: (error: unknown) => void;

  constructor(onFault: (error: unknown) => void) {
    this.#onFault = onFault;
    setMaxListeners(0, this.#abort.signal);
  }

  get size(): number {
    return this.#running.size;
  }

  get isStopped(): boolean {
    return this.#abort.signal.aborted;
  }

  start(ticket: string, work: (signal: AbortSignal) => Promise<void>): void {
    const ended = work(this.#abort.signal)
      .catch(this.#onFault)
      .finally(() => this.#running.delete(ticket));
    this.#running.set(ticket, ended);
  }

  /** Resolves when the ticket's command is not running here, after `timeoutMs`, or when `signal` aborts. */
  async wait(ticket: string, timeoutMs: number, signal: AbortSignal): Promise<void> {
    const ended = this.#running.get(ticket);
    if (ended) await unlessAborted(waitAtMost(timeoutMs, ended), signal);
  }

  /** Resolves once their processes are gone and their tickets say so. */
  async stop(): Promise<void> {
    this.#abort.abort();
    await Promise.all(this.#running.values());
  }
}
