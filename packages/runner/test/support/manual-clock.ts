/** A clock that moves only when a test moves it. */
export class ManualClock {
  #now = Date.UTC(2030, 0, 1);
  #timers = new Set();
  #onSet = () => undefined;

  now() {
    return this.#now;
  }

  setTimer(onTime, delayMs) {
    const timer = { at: this.#now + Math.max(0, delayMs), delayMs, onTime };
    this.#timers.add(timer);
    this.#onSet();
    return () => this.#timers.delete(timer);
  }

  setAwakeTimer(onTime, delayMs) {
    return this.setTimer(onTime, delayMs);
  }

  /** Jumps ahead, and then fires the timers that are due, in order. */
  advance(ms) {
    this.#now += ms;
    for (;;) {
      const [next] = [...this.#timers].filter(({ at }) => at <= this.#now).sort((a, b) => a.at - b.at);
      if (next === undefined) break;
      this.#timers.delete(next);
      next.onTime();
    }
  }

  /** Resolves once a timer of that length is waiting. */
  async untilTimerOf(delayMs) {
    while (![...this.#timers].some((timer) => timer.delayMs === delayMs))
      await new Promise((resolve) => (this.#onSet = resolve));
  }

  get timerCount() {
    return this.#timers.size;
  }
}
