import { rm } from 'node:fs/promises';
import { messageOf } from '@farero/base';
import { changedFiles, snapshotWorkspace, type Snapshot, type Workspace } from '@farero/sandbox';
import { readEvents } from '@farero/store';
import { roleOf, type Changes, type Violation } from '@farero/workflows';
import { toChanges } from './changes.ts';
import type { Host } from './host.ts';

interface Watch {
  before: Record<Violation['where'], Snapshot>;
  seq: number;
  inTurn: string[];
}

/** At level `copy`, detects what changes during the turns of a read-only task. */
export class Sentry {
  readonly #host: Host;
  readonly #task: string;
  readonly #places: Record<Violation['where'], Workspace>;
  readonly #scratch: string;
  #watch: Watch | undefined;

  constructor(host: Host, task: string, clone: Workspace, scratch: string) {
    this.#host = host;
    this.#task = task;
    this.#places = { clone, workspace: host.run.plan.workspace };
    this.#scratch = scratch;
  }

  async watch(): Promise<void> {
    const { seq, tasks } = this.#host.run.state;
    const inTurn = tasks.filter((task) => task.phase === 'inTurn').map((task) => task.id);
    const [clone, workspace] = await Promise.all([this.#snapshot('clone'), this.#snapshot('workspace')]);
    this.#watch = { before: { clone, workspace }, seq, inTurn };
  }

  /** Records what has changed since `watch`, once. */
  async report(): Promise<void> {
    const watch = this.#watch;
    if (watch === undefined) return;
    this.#watch = undefined;
    for (const where of ['clone', 'workspace'] as const) {
      const changes = await this.#compare(where, watch.before[where]);
      if (changes.count === 0) continue;
      const writers = where === 'workspace' ? this.#writersSince(watch) : [];
      this.#host.dispatch({
        type: 'record',
        event: { type: 'violation.recorded', task: this.#task, where, ...changes, writers },
      });
    }
    await rm(this.#scratch, { recursive: true, force: true });
  }

  async #compare(where: Violation['where'], before: Snapshot): Promise<Changes> {
    try {
      return toChanges(await changedFiles(before, await this.#snapshot(where)));
    } catch (error) {
      // It could be read before the turn, so something has broken it since.
      this.#host.log.warn(
        { task: this.#task, where, reason: messageOf(error) },
        'could not look for changes',
      );
      return { files: ['.'], count: 1 };
    }
  }

  #snapshot(where: Violation['where']): Promise<Snapshot> {
    const exclude = [this.#host.engine.home.folder];
    return snapshotWorkspace(this.#places[where], { scratch: this.#scratch, sandboxed: false, exclude });
  }

  #writersSince({ seq, inTurn }: Watch): string[] {
    const { database, id, plan, tasks } = this.#host.run;
    const later = readEvents(database, id, seq).flatMap((event) =>
      event.type === 'turn.started' ? event.task : [],
    );
    return [...new Set([...inTurn, ...later])].filter((task) => {
      const role = tasks.get(task)?.role;
      return role !== undefined && !roleOf(plan, role).readOnly;
    });
  }
}
