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
   * What was spent since the last reading. One low reading is a slip: 5, 0, 5.5 comes to 5.5. A total has started
   * again from zero if it climbs from there, so 5, 0, 1 comes to 6, or if it is low at once in a new process.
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
