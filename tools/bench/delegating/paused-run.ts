import assert from 'node:assert/strict';
import { closeSync, cpSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { openDatabase, readEvents, readLastSeq, resolveHome, runFolder, type Home } from '@farero/store';
import { ROOT_TASK } from '@farero/workflows';
import type { BenchFolder, Timed } from '../harness/bench-folder.ts';
import { runEngine } from './engines.ts';

export interface Resumed extends Timed {
  /** From just before the command to the lead's report, as the journal has it. The receipt is built after that. */
  untilReport: number;
}

/** A run that the engine has paused after `finished` delegations, to be resumed from there again and again. */
export class PausedRun {
  readonly finished: number;
  readonly #bench: BenchFolder;
  readonly #home: Home;
  readonly #id: string;
  /** The paths that a resume changes. Each has a copy at PATH.saved. */
  readonly #saved: string[];

  constructor(bench: BenchFolder, program: string, finished: number) {
    const folder = bench.folder(`paused-${finished}`);
    this.finished = finished;
    this.#bench = bench;
    this.#home = resolveHome({ FARERO_HOME: path.join(folder, 'home') });
    this.#id = runEngine(
      bench,
      program,
      { count: finished, roles: 3, synchronous: 'NORMAL', pause: true },
      folder,
    ).run;
    this.#saved = [this.#home.database, path.join(runFolder(this.#home, this.#id), ROOT_TASK)];
    for (const file of this.#saved) cpSync(file, `${file}.saved`, { recursive: true });
  }

  resume(...flags: string[]): Resumed {
    for (const file of this.#saved) {
      rmSync(file, { recursive: true });
      cpSync(`${file}.saved`, file, { recursive: true });
    }
    assert.ok(
      !existsSync(`${this.#home.database}-wal`),
      'The last resume left a log, which would undo the copy.',
    );
    // Sync the copy now, or the timed command's first sync would have to write all of it.
    const database = openSync(this.#home.database, 'r+');
    fsyncSync(database);
    closeSync(database);
    const began = Date.now();
    const timed = this.#bench.farero(this.#home.folder, ['runs', 'resume', this.#id, ...flags]);
    return { ...timed, untilReport: this.#reportedAt() - began };
  }

  #reportedAt(): number {
    const database = openDatabase(this.#home);
    const last = readEvents(database, this.#id, readLastSeq(database, this.#id) - 10);
    database.close();
    const reported = last.find((event) => event.type === 'task.completed' && event.task === ROOT_TASK);
    assert.ok(reported);
    return reported.at;
  }
}
