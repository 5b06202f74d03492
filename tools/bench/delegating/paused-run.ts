import assert from 'node:assert/strict';
import { closeSync, cpSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { resolveHome, runFolder, type Home } from '@farero/store';
import { ROOT_TASK } from '@farero/workflows';
import type { Site, Timed } from '../harness/site.ts';
import { runEngine } from './contenders.ts';

/** A run that the engine has paused after `finished` delegations, to be resumed from there again and again. */
export class PausedRun {
  readonly finished: number;
  readonly #site: Site;
  readonly #home: Home;
  readonly #id: string;
  /** What a resume changes, each with a copy beside it. */
  readonly #saved: string[];

  constructor(site: Site, program: string, finished: number) {
    const folder = site.folder(`paused-${finished}`);
    this.finished = finished;
    this.#site = site;
    this.#home = resolveHome({ FARERO_HOME: path.join(folder, 'home') });
    this.#id = runEngine(
      site,
      program,
      { count: finished, roles: 3, synchronous: 'NORMAL', pause: true },
      folder,
    ).run;
    this.#saved = [this.#home.database, path.join(runFolder(this.#home, this.#id), ROOT_TASK)];
    for (const file of this.#saved) cpSync(file, `${file}.saved`, { recursive: true });
  }

  resume(...flags: string[]): Timed {
    for (const file of this.#saved) {
      rmSync(file, { recursive: true });
      cpSync(`${file}.saved`, file, { recursive: true });
    }
    assert.ok(
      !existsSync(`${this.#home.database}-wal`),
      'The last resume left a log, which would undo the copy.',
    );
    // Or the command's first sync would write out the whole copy.
    const database = openSync(this.#home.database, 'r+');
    fsyncSync(database);
    closeSync(database);
    return this.#site.farero(this.#home.folder, ['runs', 'resume', this.#id, ...flags]);
  }
}
