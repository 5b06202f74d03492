import type { DiffReader, FrontEnd, RunView } from '@farero/sdk';
import { VersionCache } from './version-cache.ts';

/** Enough for a few tabs. */
const MAX_RUNS = 4;

/** Caches the runs that were last looked at. A page asks every second, and a large run is slow to read. */
export class RunCache {
  readonly #runs: FrontEnd['runs'];
  readonly #views = new VersionCache<RunView>(MAX_RUNS);
  readonly #diffs = new VersionCache<DiffReader>(MAX_RUNS);

  constructor({ runs }: FrontEnd) {
    this.#runs = runs;
  }

  async get(run: string): Promise<{ version: string; view: RunView }> {
    const id = await this.#runs.findToRead(run);
    const version = this.#runs.version(id);
    return { version, view: await this.#views.get(id, version, () => this.#runs.show(id)) };
  }

  /** The page names each reading of a diff, so that all of its pages and files are of one moment. */
  async diff(run: string, reading: string): Promise<DiffReader> {
    const { view } = await this.get(run);
    return this.#diffs.get(`${view.id} ${reading}`, '', () => this.#runs.openDiff(view));
  }
}
