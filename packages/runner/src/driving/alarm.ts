/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One timer that can be set again and again. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  get isSet(): boolean {
    return this.#timer !== undefined;
  }

  set(delayMs: number): void {
    this.clear();
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        if (delayMs > LONGEST_TIMER_MS) this.set(delayMs - LONGEST_TIMER_MS);
        else this.#ring();
      },
      Math.min(delayMs, LONGEST_TIMER_MS),
    );
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
