import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@farero/base';
import { changedFiles, snapshotWorkspace, type Snapshot, type Workspace } from '@farero/sandbox';
import { asFullDisk, readEvents } from '@farero/store';
import { roleOf, type Changes, type Violation } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { toChanges } from '../workspace/to-changes.ts';

type Port = Pick<HostPort, 'engine' | 'run' | 'log' | 'dispatch'>;

const PLACES = ['clone', 'workspace'] as const;

/** The task's own clone, and the workspace that it was made from. */
type Places = Record<Violation['where'], Workspace>;

/** The files and the run at one moment. It is kept on disk, so that a crash hides no write. */
interface Mark {
  places: Places;
  snapshots: Partial<Record<Violation['where'], Snapshot>>;
  seq: number;
  /** The tasks that were in a turn. */
  working: string[];
  /** Whether the watched task's turn was about to begin. */
  beforeTurn: boolean;
}

/** At level `copy`, detects what changes while the process of a read-only task lives. */
export class WriteDetector {
  readonly #host: Port;
  readonly #task: string;
  readonly #scratch: string;
  readonly #markFile: string;

  constructor(host: Port, task: string, scratch: string) {
    this.#host = host;
    this.#task = task;
    this.#scratch = scratch;
    this.#markFile = path.join(scratch, 'mark.json');
  }

  /** Records what has changed since the last mark, and makes a new one. */
  async check(places: Places, { beforeTurn }: { beforeTurn: boolean }): Promise<void> {
    const last = await this.#lastMark();
    const mark = await this.#mark(places, beforeTurn);
    if (last) await this.#report(last, mark);
    await writeFile(this.#markFile, JSON.stringify(mark));
    for (const { file } of Object.values(last?.snapshots ?? {})) await rm(file, { force: true });
  }

  /** Checks one last time, if this owner or an earlier one made a mark. */
  async finish(): Promise<void> {
    const last = await this.#lastMark();
    if (last) await this.#report(last, await this.#mark(last.places, false));
    await rm(this.#scratch, { recursive: true, force: true });
  }

  async #report(before: Mark, after: Mark): Promise<void> {
    for (const where of PLACES) {
      const writers = where === 'workspace' ? this.#writersSince(before) : [];
      // Between this task's turns, a change made while a writer worked is taken to be the writer's.
      if (writers.length > 0 && !before.beforeTurn) continue;
      const changes = await compare(before.snapshots[where], after.snapshots[where]);
      if (changes.count === 0) continue;
      this.#host.dispatch({
        type: 'record',
        event: { type: 'violation.recorded', task: this.#task, where, ...changes, writers },
      });
    }
  }

  async #mark(places: Places, beforeTurn: boolean): Promise<Mark> {
    const { state } = this.#host.run;
    const working = state.tasks.filter((task) => task.phase === 'inTurn').map((task) => task.id);
    const [ofClone, ofWorkspace] = await Promise.all(PLACES.map((where) => this.#snapshot(places[where])));
    return {
      places,
      snapshots: { clone: ofClone, workspace: ofWorkspace },
      seq: state.seq,
      working,
      beforeTurn,
    };
  }

  async #snapshot(place: Workspace): Promise<Snapshot | undefined> {
    const { engine, log } = this.#host;
    try {
      return await snapshotWorkspace(place, {
        scratch: this.#scratch,
        sandboxed: false,
        exclude: [engine.home.folder],
      });
    } catch (error) {
      if (asFullDisk(engine.home, error)) throw error;
      log.warn({ task: this.#task, reason: messageOf(error) }, 'could not look for changes');
      return undefined;
    }
  }

  #lastMark(): Promise<Mark | undefined> {
    // The file is absent before the first check, and incomplete if the owner died while writing it.
    return readFile(this.#markFile, 'utf8')
      .then((text) => JSON.parse(text) as Mark)
      .catch(() => undefined);
  }

  #writersSince({ seq, working }: Mark): string[] {
    const { database, id, plan, tasks } = this.#host.run;
    const later = readEvents(database, id, seq).flatMap((event) =>
      event.type === 'turn.started' ? event.task : [],
    );
    return [...new Set([...working, ...later])].filter((task) => {
      const role = tasks.get(task)?.role;
      return role !== undefined && !roleOf(plan, role).readOnly;
    });
  }
}

async function compare(before: Snapshot | undefined, after: Snapshot | undefined): Promise<Changes> {
  if (before && after) return toChanges((await changedFiles(before, after)).map((change) => change.path));
  // A place that can no longer be read has been changed.
  return before ? { files: ['.'], count: 1 } : toChanges([]);
}
