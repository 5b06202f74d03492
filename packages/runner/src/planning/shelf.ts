import { listPackages, openAllPackages, openPackage, type PinnedPackage } from '@farero/plugins';
import type { Engine } from '../engine.ts';

/** The packages that one plan may draw on: those installed, and a snapshot that hides the one of its name. */
export class Shelf {
  readonly #engine: Engine;
  readonly #snapshot: PinnedPackage | undefined;
  readonly #opened = new Map<string, Promise<PinnedPackage>>();

  constructor(engine: Engine, snapshot: PinnedPackage | undefined) {
    this.#engine = engine;
    this.#snapshot = snapshot;
    if (snapshot) this.#opened.set(snapshot.name, Promise.resolve(snapshot));
  }

  has(name: string): boolean {
    return this.#opened.has(name) || listPackages(this.#engine).some((installed) => installed.name === name);
  }

  /** Each is read once, so that an update meanwhile cannot mix two revisions. */
  open(name: string): Promise<PinnedPackage> {
    const pinned = this.#opened.get(name) ?? openPackage(this.#engine, name);
    this.#opened.set(name, pinned);
    return pinned;
  }

  /** For looking up names only: their files are not checked. */
  async browse(): Promise<PinnedPackage[]> {
    const { packages } = await openAllPackages(this.#engine);
    const snapshot = this.#snapshot;
    return snapshot ? [snapshot, ...packages.filter(({ name }) => name !== snapshot.name)] : packages;
  }
}
