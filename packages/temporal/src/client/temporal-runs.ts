import { randomUUID } from 'node:crypto';
import { hasCode } from '@farero/base';
import { inputOf, type DriveOptions } from '@farero/runner';
import {
  isMirror,
  readEvents,
  readLastSeq,
  readRun,
  type Engine,
  type Request,
  type Text,
} from '@farero/store';
import type { Input, Limits, Plan, Reply } from '@farero/workflows';
import { historyGone, Mirror } from '../mirror/mirror.ts';
import { argumentsOf } from '../mirror/packed-plan.ts';
import { TASK_QUEUE, WORKFLOW_ID_PREFIX, WORKFLOW_TYPE } from '../protocol.ts';
import { loadSdk } from '../sdk.ts';
import { Server } from '../server.ts';
import { portablePlan } from './portable-plan.ts';

export type RemoteRequest =
  Request | { type: 'resume'; limits?: Partial<Limits>; allowHosts?: string[]; mayWait: boolean };

/** Starts, steers and follows runs on Temporal, and mirrors them locally. */
export class TemporalRuns {
  readonly #engine: Engine;
  /** How far each run has been read, since the console asks every second. */
  readonly #heads = new Map<string, string>();
  #server: Promise<Server> | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Refuses a plan that workers cannot run, with no call to the server. */
  async checkPlan(plan: Plan): Promise<void> {
    await portablePlan(this.#engine, plan);
  }

  async start(id: string, plan: Plan, options: DriveOptions): Promise<void> {
    const args = [argumentsOf(id, await portablePlan(this.#engine, plan), options.mayWait)];
    await this.#using(async (server) => {
      const choices = {
        workflowId: WORKFLOW_ID_PREFIX + id,
        taskQueue: TASK_QUEUE,
        args,
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
      } as const;
      await server.client.workflow.start(WORKFLOW_TYPE, choices).catch((error: unknown) => {
        // A repeated operation finds the run that its first try started.
        if (!(error instanceof loadSdk(server.home, 'client').WorkflowExecutionAlreadyStartedError))
          throw error;
      });
      await server.warnIfNoWorker(options.onWarning);
    });
    await this.refresh(id);
  }

  /** Updates a run's mirror. An unknown run is ignored. */
  refresh(id: string): Promise<void> {
    return this.#using(async (server) => {
      const mirror = await Mirror.open(server, this.#engine.database, id);
      if (mirror === undefined && isMirror(this.#engine.database, id)) throw historyGone(id);
      if (mirror === undefined || this.#heads.get(id) === mirror.head) return;
      await mirror.catchUp();
      this.#heads.set(id, mirror.head);
    });
  }

  async refreshAll(): Promise<void> {
    const ids = await this.#using(async ({ client }) => {
      const query = `WorkflowType = '${WORKFLOW_TYPE}' AND ExecutionStatus != 'ContinuedAsNew'`;
      const found: string[] = [];
      for await (const { workflowId } of client.workflow.list({ query }))
        found.push(workflowId.slice(WORKFLOW_ID_PREFIX.length));
      return found.reverse();
    });
    for (const id of ids) {
      if (readRun(this.#engine.database, id)?.endedAt !== undefined) continue;
      await this.refresh(id).catch((error: unknown) => {
        if (!hasCode(error, 'history-gone')) throw error;
      });
    }
  }

  /** Reports the events after `after`, until the run stops. */
  async follow(
    id: string,
    { after, onEvent, signal }: Pick<DriveOptions, 'onEvent' | 'signal'> & { after?: number },
  ): Promise<void> {
    const { database } = this.#engine;
    let shown = after ?? readLastSeq(database, id);
    await this.#using(async (server) => {
      const mirror = await this.#open(server, id);
      for (;;) {
        for (const event of readEvents(database, id, shown)) {
          shown = event.seq;
          onEvent?.(event);
        }
        if (mirror.isClosed || (mirror.isCurrent && mirror.lastEntry?.busy === false)) return;
        await mirror.read(signal);
      }
    });
  }

  async steer(id: string, request: RemoteRequest, options: DriveOptions): Promise<Reply> {
    const [input, texts]: [Input, Text[]] = request.type === 'resume' ? [request, []] : inputOf(request);
    const message = { id: randomUUID(), input };
    return this.#using(async (server) => {
      // The mirror is opened first, so that it cannot miss the reply.
      const mirror = await this.#open(server, id);
      await server.send(id, message, texts).catch((error: unknown) => {
        // The run has just ended, which the loop below reports.
        if (!(error instanceof loadSdk(server.home, 'client').WorkflowNotFoundError)) throw error;
      });
      await server.warnIfNoWorker(options.onWarning);
      while (!mirror.isClosed) {
        const entry = (await mirror.read(options.signal)).find(
          ({ answers }) => answers?.message === message.id,
        );
        if (entry?.answers) return entry.answers.reply;
      }
      return { refusal: { code: 'run-ended', message: `Run ${id} is over.` } };
    });
  }

  async close(): Promise<void> {
    await (await this.#server?.catch(() => undefined))?.close();
  }

  async #open(server: Server, id: string): Promise<Mirror> {
    const mirror = await Mirror.open(server, this.#engine.database, id);
    if (mirror === undefined) throw historyGone(id);
    return mirror;
  }

  async #using<Result>(use: (server: Server) => Promise<Result>): Promise<Result> {
    this.#server ??= Server.connect(this.#engine.home).catch((error: unknown) => {
      this.#server = undefined;
      throw error;
    });
    const server = await this.#server;
    return use(server).catch((error: unknown) => {
      throw server.explain(error);
    });
  }
}
