import path from 'node:path';
import { openDatabase, type Database } from './database/database.ts';
import { resolveHome, type Home } from './home.ts';

/** A home folder with its open database. */
export interface Store {
  home: Home;
  database: Database;
}

/** What every command works with: the home folder, its database, and the working folder. */
export class Engine {
  readonly home: Home;
  /** Relative paths and the project file are found from here. */
  readonly cwd: string;
  #database: Database | undefined;

  constructor({ home, cwd = '.' }: { home?: string; cwd?: string } = {}) {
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
