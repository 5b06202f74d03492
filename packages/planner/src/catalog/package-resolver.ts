import { listPackageNames, openAllPackages, openPackage, type PinnedPackage } from '@farero/plugins';
import type { Engine, Settings } from '@farero/store';

/** Opens packages for one plan. The snapshot of `--from` replaces any other package of its name. */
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
    return this.#opened.has(name) || listPackageNames(this.#engine, this.#settings).includes(name);
  }

  /** Reads each package once, so that a concurrent update cannot mix two revisions. */
  open(name: string): Promise<PinnedPackage> {
    const pinned = this.#opened.get(name) ?? openPackage(this.#engine, name, this.#settings);
    this.#opened.set(name, pinned);
    return pinned;
  }

  /** For looking up names only. It includes disabled packages, so that opening one can say why it is refused. */
  async listUnverified(): Promise<PinnedPackage[]> {
    const { packages, withheld } = await openAllPackages(this.#engine, this.#settings);
    const all = [...packages, ...withheld.flatMap(({ pinned }) => pinned ?? [])];
    const snapshot = this.#snapshot;
    return snapshot ? [snapshot, ...all.filter(({ name }) => name !== snapshot.name)] : all;
  }
}
