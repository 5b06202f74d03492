import type { Connection } from '../acp/connection.ts';

/** Pings stop after this many idle timeouts, so that a command that hangs is noticed too. */
const MAX_IDLE_TIMEOUTS = 8;
const MAX_PING_INTERVAL_MS = 60_000;

/**
 * Some agents say nothing while a command of theirs runs. Meanwhile this pings them, and each answer counts as
 * activity. An agent that hangs gives no answer, and is found idle as usual.
 */
export class CommandPinger {
  readonly #connection: Connection;
  readonly #idleTimeoutMs: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #awaitsAnswer = false;

  constructor(connection: Connection, idleTimeoutMs: number | undefined) {
    this.#connection = connection;
    this.#idleTimeoutMs = idleTimeoutMs;
  }

  /** To be called whenever the agent does something, and with false when its turn ends. */
  restart(waitsForCommand: boolean): void {
    clearInterval(this.#timer);
    if (!waitsForCommand || this.#idleTimeoutMs === undefined) return;
    const intervalMs = Math.min(this.#idleTimeoutMs / 4, MAX_PING_INTERVAL_MS);
    // One more idle timeout passes after the last ping.
    let leftMs = (MAX_IDLE_TIMEOUTS - 1) * this.#idleTimeoutMs;
    this.#timer = setInterval(() => {
      leftMs -= intervalMs;
      if (leftMs < 0) clearInterval(this.#timer);
      else void this.#ping();
    }, intervalMs);
  }

  async #ping(): Promise<void> {
    if (this.#awaitsAnswer) return;
    this.#awaitsAnswer = true;
    await this.#connection.ping();
    this.#awaitsAnswer = false;
  }
}
