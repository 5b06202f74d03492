import path from 'node:path';
import { openDatabase, resolveHome, type Database, type Home } from '@farero/store';
import type { FareroOptions } from './api/farero.ts';

/** The home folder and the working folder, which every operation needs. */
export class Engine {
  readonly home: Home;
  readonly cwd: string;
  #database: Database | undefined;

  constructor({ home, cwd = '.' }: FareroOptions) {
    this.home = resolveHome(home === undefined ? process.env : { FARERO_HOME: home });
    this.cwd = path.resolve(cwd);
  }

  /** Opened on first use, so that a command that fails early leaves no home folder behind. */
  get database(): Database {
    return (this.#database ??= openDatabase(this.home));
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }
}
