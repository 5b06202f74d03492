import { showRun, versionOf, type RunView } from '@farero/history';
import { idToRead, type Engine } from '@farero/runner';

/** The run that was last looked at. A page asks every second, and a large run is slow to read. */
export class LatestRun {
  readonly #engine: Engine;
  #known: { version: string; view: RunView } | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async get(run: string): Promise<{ version: string; view: RunView }> {
    const id = await idToRead(this.#engine, run);
    const version = versionOf(this.#engine, id);
    if (this.#known?.version !== version) this.#known = { version, view: showRun(this.#engine, id) };
    return this.#known;
  }
}
