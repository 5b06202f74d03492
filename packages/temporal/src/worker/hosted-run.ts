import { addAbortListener } from 'node:events';
import type { RunResources } from '@farero/planner';
import { Host, RUN_STOPPED, type WorkPusher } from '@farero/runner';
import type { Text } from '@farero/store';
import { findTask, type Input, type Reply } from '@farero/workflows';
import type { EffectRequest } from '../protocol.ts';
import type { WorkflowChannel } from './channel.ts';
import type { MirroredRun } from './mirrored-run.ts';
import type { UnsavedByTask } from './run-folder.ts';
import type { WorkerContext } from './context.ts';

/** Carries out a run's effects on a worker. Its inputs go to the workflow to be decided. */
export class HostedRun extends Host<MirroredRun> {
  readonly #worker: WorkerContext;
  readonly #channel: WorkflowChannel;
  /** Continue-as-new sends unfinished requests again, and they must not run twice. */
  readonly #applied = new Map<string, Promise<void>>();

  constructor(
    worker: WorkerContext,
    run: MirroredRun,
    resources: RunResources,
    channel: WorkflowChannel,
    pusher: WorkPusher,
  ) {
    const onWarning = (text: string): void => worker.note(`Run ${run.id}: ${text}`);
    super({ engine: worker.engine, run, resources, options: { onWarning }, pusher });
    this.#worker = worker;
    this.#channel = channel;
  }

  /** Resolves when the lease has ended and its agents are gone. */
  async serve(left: UnsavedByTask): Promise<void> {
    const { signal, queue } = this.#worker;
    const listener = addAbortListener(signal, () => this.stop());
    const listening = this.#channel
      .listen(() => this.announce(this.run.catchUp()), this.stopped)
      .then(
        () => this.stop(),
        (error: unknown) => this.stopped.aborted || this.abandon(error),
      );
    if ((await this.#send({ queue })).refusal) this.stop();
    else await this.#recordMovedClones(left);
    await listening;
    listener[Symbol.dispose]();
    // A worker that shuts down pushes its work, unless it has lost the lease.
    if (signal.aborted && !this.#channel.isLeaseOver)
      await this.#leave().catch((error: unknown) => this.abandon(error));
    await this.close();
  }

  request(input: Input, texts?: Text[]): Promise<Reply> {
    this.guard(() => this.transcripts.flush());
    return this.#send({ input }, texts);
  }

  apply(request: EffectRequest): Promise<void> {
    const { seq, effect } = request;
    const key = [
      seq,
      effect.type,
      'turn' in effect ? effect.turn.task : 'task' in effect && effect.task,
    ].join();
    const done =
      this.#applied.get(key) ?? this.#apply(request).catch((error: unknown) => this.abandon(error));
    this.#applied.set(key, done);
    return done;
  }

  async #apply({ seq, effect }: EffectRequest): Promise<void> {
    while (this.run.state.seq < seq && !this.stopped.aborted) await this.nextChange(this.stopped);
    if (this.stopped.aborted) return;
    if (effect.type === 'leave') {
      await this.#leave();
      this.stop();
      return;
    }
    if (effect.type === 'runTurn') {
      // The turn may have been cut while the request travelled.
      const task = findTask(this.run.state, effect.turn.task);
      if (task?.phase !== 'inTurn' || task.attemptCount !== effect.turn.attempt) return;
    }
    await this.carryOut(effect);
  }

  /** Records the moves first, since the lease may end before these tasks save anything. */
  async #recordMovedClones(left: UnsavedByTask): Promise<void> {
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

  #send(...message: Parameters<WorkflowChannel['send']>): Promise<Reply> {
    return this.#channel.send(...message).catch((error: unknown) => {
      this.abandon(error);
      return RUN_STOPPED;
    });
  }
}
