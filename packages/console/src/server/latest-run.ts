import { findRun, showRun, versionOf, type Archive, type RunView } from '@farero/history';

/** The run that was last looked at. A page asks every second, and a large run is slow to read. */
export class LatestRun {
  readonly #archive: Archive;
  #known: { version: string; view: RunView } | undefined;

  constructor(archive: Archive) {
    this.#archive = archive;
  }

  get(run: string): { version: string; view: RunView } {
    const id = findRun(this.#archive, run);
    const version = versionOf(this.#archive, id);
    if (this.#known?.version !== version) this.#known = { version, view: showRun(this.#archive, id) };
    return this.#known;
  }
}
