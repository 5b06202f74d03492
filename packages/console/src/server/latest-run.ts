import { showRun, versionOf, type RunView } from '@farero/history';
import { idToRead, type Context } from '@farero/sdk';

/** The run that was last looked at. A page asks every second, and a large run is slow to read. */
export class LatestRun {
  readonly #context: Context;
  #known: { version: string; view: RunView } | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  async get(run: string): Promise<{ version: string; view: RunView }> {
    const id = await idToRead(this.#context, run);
    const version = versionOf(this.#context.engine, id);
    if (this.#known?.version !== version) this.#known = { version, view: showRun(this.#context.engine, id) };
    return this.#known;
  }
}
