import { addAbortListener } from 'node:events';
import { setAwakeTimeout } from '@farero/base';

type CancelTimer = () => void;

/** The time and the timers that a host goes by. Tests pass one that they move by hand. */
export interface Clock {
  now(): number;
  setTimer(onTime: () => void, delayMs: number): CancelTimer;
  /** Counts only the time in which this process runs, for a limit that blames another program. */
  setAwakeTimer(onTime: () => void, delayMs: number): CancelTimer;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  setTimer(onTime, delayMs) {
    const timer = setTimeout(onTime, delayMs);
    return () => clearTimeout(timer);
  },
  setAwakeTimer: setAwakeTimeout,
};

/** One timer that can be set again and again. */
export class Alarm {
  readonly #clock: Clock;
  readonly #onTime: () => void;
  #cancel: CancelTimer | undefined;

  constructor(clock: Clock, onTime: () => void) {
    this.#clock = clock;
    this.#onTime = onTime;
  }

  get isSet(): boolean {
    return this.#cancel !== undefined;
  }

  set(delayMs: number): void {
    this.clear();
    this.#cancel = this.#clock.setTimer(() => {
      this.#cancel = undefined;
      this.#onTime();
    }, delayMs);
  }

  clear(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}

export function repeatUntil(until: AbortSignal, clock: Clock, everyMs: number, work: () => void): void {
  const alarm = new Alarm(clock, () => {
    alarm.set(everyMs);
    work();
  });
  alarm.set(everyMs);
  addAbortListener(until, () => alarm.clear());
}
