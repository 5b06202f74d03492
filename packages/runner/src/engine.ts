import path from 'node:path';
import { openDatabase, resolveHome, type Database, type Home } from '@farero/store';
import type { FareroOptions } from './api/farero.ts';
import type { RemoteRuns } from './control/remote.ts';
import type { Operation } from './operations/operation.ts';

export interface EngineOptions extends FareroOptions {
  /** Loads the Temporal host, which this package may not import. */
  temporal?: (engine: Engine) => Promise<RemoteRuns>;
}

/** The home folder and the working folder, which every command needs. */
export class Engine {
  readonly home: Home;
  readonly cwd: string;
  readonly warn: (warning: string) => void;
  /** The operation that this engine carries out, if any. */
  operation: Operation | undefined;
  #database: Database | undefined;
  readonly #loadTemporal: EngineOptions['temporal'];
  #temporal: Promise<RemoteRuns> | undefined;

  constructor({ home, cwd = '.', onWarning, temporal }: EngineOptions) {
    this.#loadTemporal = temporal;
    this.home = resolveHome(home === undefined ? process.env : { FARERO_HOME: home });
    this.cwd = path.resolve(cwd);
    this.warn = onWarning ?? (() => undefined);
  }

  /** Opened on first use, so that a command that fails early leaves no home folder behind. */
  get database(): Database {
    return (this.#database ??= openDatabase(this.home));
  }

  /** Undefined in the library. */
  get temporal(): Promise<RemoteRuns> | undefined {
    return (this.#temporal ??= this.#loadTemporal?.(this));
  }

  close(): void {
    this.#temporal?.then((runs) => runs.close()).catch(() => undefined);
    this.#database?.close();
    this.#database = undefined;
  }
}
