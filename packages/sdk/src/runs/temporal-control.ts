import { FareroError } from '@farero/base';
import { isActive, requireRun, showRun, type RunView } from '@farero/history';
import type { Planned } from '@farero/planner';
import { refusalOf, type DriveOptions, type ResumeOptions } from '@farero/runner';
import { readLastSeq, readPlan, type Engine } from '@farero/store';
import type { RemoteRequest, TemporalRuns } from '@farero/temporal';
import type { Context } from '../context.ts';

/** Starts and steers runs on Temporal so that they behave as local ones do. */
export class TemporalControl {
  readonly #context: Context;
  readonly #engine: Engine;

  constructor(context: Context) {
    this.#context = context;
    this.#engine = context.engine;
  }

  async start(id: string, { plan }: Planned, options: DriveOptions): Promise<RunView> {
    await (await this.#client()).start(id, plan, { ...options, mayWait: mayWait(options) });
    return this.#follow(id, 0, options);
  }

  async resume(id: string, options: ResumeOptions): Promise<RunView> {
    if (requireRun(this.#engine, id).endedAt !== undefined) return showRun(this.#engine, id);
    const { limits, allowHosts = [] } = options;
    return this.steer(id, { type: 'resume', limits, allowHosts, mayWait: mayWait(options) }, options);
  }

  /** If the request sets a stopped run going again, that run is followed until it stops. */
  async steer(id: string, request: RemoteRequest, options: DriveOptions): Promise<RunView> {
    const row = requireRun(this.#engine, id);
    const after = readLastSeq(this.#engine.database, id);
    const { refusal } = await (await this.#client()).steer(id, request, options);
    if (refusal) throw refusalOf(id, refusal);
    const setsGoing = !isActive(row) && (request.type === 'resume' || request.type === 'answer');
    return setsGoing ? this.#follow(id, after, options) : showRun(this.#engine, id);
  }

  async wait(id: string, signal?: AbortSignal): Promise<void> {
    if (requireRun(this.#engine, id).endedAt === undefined)
      await (await this.#client()).follow(id, { signal });
  }

  async *follow<Item>(
    id: string,
    read: (isLive: () => boolean) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    const over = new AbortController();
    const mirroring = this.wait(id, over.signal).finally(() => over.abort());
    mirroring.catch(() => undefined);
    try {
      yield* read(() => !over.signal.aborted);
      await mirroring;
    } finally {
      over.abort();
    }
  }

  /** Reports the events after `after` until the run has stopped. An aborted signal pauses the run. */
  async #follow(id: string, after: number, options: DriveOptions): Promise<RunView> {
    const engine = this.#engine;
    if (options.detach) return showRun(engine, id);
    const { onStart, onEvent, signal } = options;
    const client = await this.#client();
    onStart?.({ id, plan: readPlan(engine.database, requireRun(engine, id)) });
    await client.follow(id, { after, onEvent, signal }).catch(async (error: unknown) => {
      if (!signal?.aborted) throw error;
      const shown = readLastSeq(engine.database, id);
      await client.steer(id, { type: 'pause' }, { onWarning: options.onWarning });
      await client.follow(id, { after: shown, onEvent });
    });
    return showRun(engine, id);
  }

  #client(): Promise<TemporalRuns> {
    const { temporal } = this.#context;
    if (temporal !== undefined) return temporal();
    const message = 'The library does not start or steer runs on Temporal.';
    throw new FareroError('refused', 'temporal-not-in-library', message, {
      hint: 'Use the farero command, with --json.',
    });
  }
}

/** A detached run keeps nobody waiting, so it may wait for a quota. */
function mayWait({ mayWait = false, detach = false }: DriveOptions): boolean {
  return mayWait || detach;
}
