import type { FrontEnd, RunView } from '@farero/sdk';

/** Caches the run that was last looked at. A page asks every second, and a large run is slow to read. */
export class RunCache {
  readonly #runs: FrontEnd['runs'];
  #cached: { version: string; view: RunView } | undefined;

  constructor({ runs }: FrontEnd) {
    this.#runs = runs;
  }

  async get(run: string): Promise<{ version: string; view: RunView }> {
    const id = await this.#runs.findToRead(run);
    const version = this.#runs.version(id);
    if (this.#cached?.version !== version) this.#cached = { version, view: await this.#runs.show(id) };
    return this.#cached;
  }
}
