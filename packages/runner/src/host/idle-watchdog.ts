import type { Clock } from './clock.ts';

/** Calls `onIdle` when a program that is being waited for stays silent for `limitMs`. */
export class IdleWatchdog {
  readonly #startTimer: () => () => void;
  #cancelTimer: (() => void) | undefined;
  #watching = false;
  #suspensions = 0;

  constructor(clock: Clock, limitMs: number, onIdle: () => void) {
    this.#startTimer = () => clock.setAwakeTimer(onIdle, limitMs);
  }

  async watch<T>(work: () => Promise<T>): Promise<T> {
    this.#watching = true;
    this.reset();
    try {
      return await work();
    } finally {
      this.#watching = false;
      this.reset();
    }
  }

  /** For work during which the agent waits for the engine or a person, so that its silence is no fault. */
  async suspendDuring<T>(work: () => Promise<T> | T): Promise<T> {
    this.#suspensions += 1;
    this.reset();
    try {
      return await work();
    } finally {
      this.#suspensions -= 1;
      this.reset();
    }
  }

  /** Call it at each sign of life. */
  reset(): void {
    this.#cancelTimer?.();
    if (this.#watching && this.#suspensions === 0) this.#cancelTimer = this.#startTimer();
  }
}
