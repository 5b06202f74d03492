import type { DiffReader, FrontEnd, RunView } from '@farero/sdk';

/** Enough for a few tabs. */
const MAX_RUNS = 4;

interface Entry {
  version: string;
  view: RunView;
}

/** Caches the runs that were last looked at. A page asks every second, and a large run is slow to read. */
export class RunCache {
  readonly #runs: FrontEnd['runs'];
  readonly #entries = new Map<string, Entry>();
  readonly #diffs = new Map<string, Promise<DiffReader>>();

  constructor({ runs }: FrontEnd) {
    this.#runs = runs;
  }

  async get(run: string): Promise<Entry> {
    const id = await this.#runs.findToRead(run);
    const [version, known] = [this.#runs.version(id), this.#entries.get(id)];
    return remember(
      this.#entries,
      id,
      known?.version === version ? known : { version, view: await this.#runs.show(id) },
    );
  }

  /** The page names each reading of a diff, so that all of its pages and files are of one moment. */
  async diff(run: string, reading: string): Promise<DiffReader> {
    const { view } = await this.get(run);
    const key = `${view.id} ${reading}`;
    return remember(this.#diffs, key, this.#diffs.get(key) ?? this.#runs.openDiff(view));
  }
}

/** A map keeps its keys in the order they were set, so the first is the one used longest ago. */
function remember<Value>(cache: Map<string, Value>, id: string, value: Value): Value {
  cache.delete(id);
  cache.set(id, value);
  for (const old of [...cache.keys()].slice(0, -MAX_RUNS)) cache.delete(old);
  return value;
}
