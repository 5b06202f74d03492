import { listCurrentPackages, openAllPackages, openPackage, type PinnedPackage } from '@farero/plugins';
import type { Engine, Settings } from '@farero/store';

/** The packages that one plan may draw on: those pinned or installed, and a snapshot that hides the one of its name. */
export class PackageResolver {
  readonly #engine: Engine;
  readonly #settings: Settings;
  readonly #snapshot: PinnedPackage | undefined;
  readonly #opened = new Map<string, Promise<PinnedPackage>>();

  constructor(engine: Engine, settings: Settings, snapshot: PinnedPackage | undefined) {
    this.#engine = engine;
    this.#settings = settings;
    this.#snapshot = snapshot;
    if (snapshot) this.#opened.set(snapshot.name, Promise.resolve(snapshot));
  }

  has(name: string): boolean {
    return (
      this.#opened.has(name) ||
      listCurrentPackages(this.#engine, this.#settings).some((other) => other.name === name)
    );
  }

  /** Each is read once, so that an update meanwhile cannot mix two revisions. */
  open(name: string): Promise<PinnedPackage> {
    const pinned = this.#opened.get(name) ?? openPackage(this.#engine, name, this.#settings);
    this.#opened.set(name, pinned);
    return pinned;
  }

  /** For looking up names only: their files are not checked. A disabled one is here, so that opening it says why. */
  async listUnverified(): Promise<PinnedPackage[]> {
    const { packages, withheld } = await openAllPackages(this.#engine, this.#settings);
    const all = [...packages, ...withheld.flatMap(({ pinned }) => pinned ?? [])];
    const snapshot = this.#snapshot;
    return snapshot ? [snapshot, ...all.filter(({ name }) => name !== snapshot.name)] : all;
  }
}
