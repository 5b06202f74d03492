import { setAwakeTimeout } from '@farero/base';

/** Notices an agent that stays silent while it is the one being waited for. */
export class IdleWatchdog {
  readonly #limitMs: number;
  readonly #onIdle: () => void;
  #cancelTimeout: (() => void) | undefined;
  #watching = false;
  #excuses = 0;

  constructor(limitMs: number, onIdle: () => void) {
    this.#limitMs = limitMs;
    this.#onIdle = onIdle;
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

  /** For as long as the agent waits for the engine or for a person. */
  async suspendDuring<T>(work: () => Promise<T> | T): Promise<T> {
    this.#excuses += 1;
    this.reset();
    try {
      return await work();
    } finally {
      this.#excuses -= 1;
      this.reset();
    }
  }

  reset(): void {
    this.#cancelTimeout?.();
    if (this.#watching && this.#excuses === 0)
      this.#cancelTimeout = setAwakeTimeout(this.#onIdle, this.#limitMs);
  }
}
