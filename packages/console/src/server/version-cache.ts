/** Keeps the last few results that are slow to work out, since pages ask for them again every few seconds. */
export class VersionCache<Value> {
  readonly #entries = new Map<string, { version: string; value: Promise<Value> }>();
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  /** Calls `read` unless `key` has been read, or is being read, at this `version`. A failure is not kept. */
  get(key: string, version: string, read: () => Promise<Value>): Promise<Value> {
    const known = this.#entries.get(key);
    const entry = known?.version === version ? known : { version, value: read() };
    // A map keeps its keys in the order of insertion, so the first is the one that was used longest ago.
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    for (const old of [...this.#entries.keys()].slice(0, -this.#size)) this.#entries.delete(old);
    return entry.value.catch((error: unknown) => {
      if (this.#entries.get(key) === entry) this.#entries.delete(key);
      throw error;
    });
  }
}
