import { addAbortListener } from 'node:events';
import type { RunResources } from '@farero/planner';
import { Host, RUN_STOPPED, type WorkPusher } from '@farero/runner';
import type { Text } from '@farero/store';
import { findTask, type Input, type Reply, type Work } from '@farero/workflows';
import type { Order } from '../protocol.ts';
import type { Link } from './link.ts';
import type { MirroredRun } from './mirrored-run.ts';
import type { Site } from './site.ts';

/** Carries out a run's effects on a worker. Its inputs go to the workflow to be decided. */
export class HostedRun extends Host<MirroredRun> {
  readonly #site: Site;
  readonly #link: Link;
  /** After continue-as-new, an order that is under way is given again. */
  readonly #obeyed = new Map<string, Promise<void>>();

  constructor(site: Site, run: MirroredRun, resources: RunResources, link: Link, pusher: WorkPusher) {
    const onWarning = (text: string): void => site.note(`Run ${run.id}: ${text}`);
    super({ engine: site.engine, run, resources, options: { onWarning }, pusher });
    this.#site = site;
    this.#link = link;
  }

  /** Resolves when the stint is over and its agents are gone. `left` is from `setUnsavedAside`. */
  async serve(left: Map<string, Work['unsaved']>): Promise<void> {
    const { signal, queue } = this.#site;
    const listener = addAbortListener(signal, () => this.stop());
    const listening = this.#link
      .listen(() => this.announce(this.run.catchUp()), this.stopped)
      .then(
        () => this.stop(),
        (error: unknown) => this.stopped.aborted || this.abandon(error),
      );
    if ((await this.#send({ queue })).refusal) this.stop();
    else await this.#recordMovedClones(left);
    await listening;
    listener[Symbol.dispose]();
    // A worker that is shutting down still hands its work over. One that has lost the run must not.
    if (signal.aborted && !this.#link.isSuperseded)
      await this.#leave().catch((error: unknown) => this.abandon(error));
    await this.close();
  }

  request(input: Input, texts?: Text[]): Promise<Reply> {
    this.guard(() => this.transcripts.flush());
    return this.#send({ input }, texts);
  }

  obey(order: Order): Promise<void> {
    const { seq, effect } = order;
    const key = [
      seq,
      effect.type,
      'turn' in effect ? effect.turn.task : 'task' in effect && effect.task,
    ].join();
    const done = this.#obeyed.get(key) ?? this.#obey(order).catch((error: unknown) => this.abandon(error));
    this.#obeyed.set(key, done);
    return done;
  }

  async #obey({ seq, effect }: Order): Promise<void> {
    while (this.run.state.seq < seq && !this.stopped.aborted) await this.nextChange(this.stopped);
    if (this.stopped.aborted) return;
    if (effect.type === 'leave') {
      await this.#leave();
      this.stop();
      return;
    }
    if (effect.type === 'runTurn') {
      // The run may have moved on while the order travelled.
      const task = findTask(this.run.state, effect.turn.task);
      if (task?.phase !== 'inTurn' || task.attemptCount !== effect.turn.attempt) return;
    }
    await this.carryOut(effect);
  }

  /** At once, since the stint may end before these tasks save anything. */
  async #recordMovedClones(left: Map<string, Work['unsaved']>): Promise<void> {
    for (const [task, unsaved] of left) {
      const work = this.run.tasks.get(task)?.work;
      if (work?.unsaved?.path === unsaved?.path) continue;
      await this.request({
        type: 'record',
        event: { type: 'work.recorded', task, work: { ...work, unsaved } },
      });
    }
  }

  async #leave(): Promise<void> {
    await this.stopProcesses();
    if (this.run.state.ending === undefined) await this.clones.saveShared();
  }

  #send(...message: Parameters<Link['send']>): Promise<Reply> {
    return this.#link.send(...message).catch((error: unknown) => {
      this.abandon(error);
      return RUN_STOPPED;
    });
  }
}
