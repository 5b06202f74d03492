import path from 'node:path';
import { openDatabase, resolveHome, type Database, type Home } from '@farero/store';
import type { FareroOptions } from './api/farero.ts';
import type { Operation } from './operations/operation.ts';

/** The home folder and the working folder, which every command needs. */
export class Engine {
  readonly home: Home;
  readonly cwd: string;
  /** The operation that this engine carries out, if any. */
  operation: Operation | undefined;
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
