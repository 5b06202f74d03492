/** Turns a session's running total of cost into increments. */
export class RunningCost {
  #total: number;
  #isFirst = true;
  /** The reading before this one, if it was below the total. */
  #lowReading: number | undefined;

  /** `total` is what earlier processes reported for the session. */
  constructor(total: number) {
    this.#total = total;
  }

  /**
   * Returns what was spent since the last reading. One low reading is ignored: 5, 0, 5.5 comes to 5.5. The total has
   * restarted from zero if it climbs from a low reading (5, 0, 1 comes to 6), or if a process's first is low.
   */
  advance(amount: number): number {
    const hasRestarted = amount > 0 && (this.#isFirst || amount > (this.#lowReading ?? Infinity));
    if (amount > 0) this.#isFirst = false;
    if (amount < this.#total && !hasRestarted) {
      this.#lowReading = amount;
      return 0;
    }
    const spent = amount < this.#total ? amount : amount - this.#total;
    [this.#total, this.#lowReading] = [amount, undefined];
    return spent;
  }
}
