import { closeSync, cpSync, fsyncSync, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { resolveHome } from '@farero/store';
import type { Site, Timed } from '../harness/site.ts';
import { runEngine } from './contenders.ts';

/** A run that the engine has paused after `finished` delegations, to be resumed from there again and again. */
export class PausedRun {
  readonly finished: number;
  readonly #site: Site;
  readonly #home: string;
  readonly #saved: string;
  readonly #id: string;

  constructor(site: Site, program: string, finished: number) {
    const folder = site.folder(`paused-${finished}`);
    this.finished = finished;
    this.#site = site;
    this.#home = path.join(folder, 'home');
    this.#saved = path.join(folder, 'saved');
    this.#id = runEngine(
      site,
      program,
      { count: finished, roles: 3, synchronous: 'NORMAL', pause: true },
      folder,
    ).run;
    cpSync(this.#home, this.#saved, { recursive: true });
  }

  resume(...flags: string[]): Timed {
    rmSync(this.#home, { recursive: true });
    cpSync(this.#saved, this.#home, { recursive: true });
    // Or the command's first sync would write out the whole copy.
    const database = openSync(resolveHome({ FARERO_HOME: this.#home }).database, 'r+');
    fsyncSync(database);
    closeSync(database);
    return this.#site.farero(this.#home, ['runs', 'resume', this.#id, ...flags]);
  }
}
