import { Alarm } from './alarm.ts';

/** Notices an agent that stays silent while it is the one being waited for. */
export class Watchdog {
  readonly #limitMs: number;
  readonly #alarm: Alarm;
  #watching = false;
  #excuses = 0;

  constructor(limitMs: number, onIdle: () => void) {
    this.#limitMs = limitMs;
    this.#alarm = new Alarm(onIdle);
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
  async excuse<T>(work: () => Promise<T> | T): Promise<T> {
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
    if (this.#watching && this.#excuses === 0) this.#alarm.set(this.#limitMs);
    else this.#alarm.clear();
  }
}
