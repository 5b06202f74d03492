import { randomUUID } from 'node:crypto';
import type { Engine } from '@farero/store';
import { TASK_QUEUE } from '../protocol.ts';
import { loadSdk } from '../sdk.ts';
import { Server } from '../server.ts';
import { activitiesOf } from './activities.ts';
import { bundleWorkflow } from './bundle-workflow.ts';
import type { WorkerContext } from './context.ts';

export interface WorkerOptions extends Pick<WorkerContext, 'note' | 'signal'> {
  maxRuns: number;
}

/** Takes runs until `signal` aborts, and then hands them back. */
export async function runWorker(engine: Engine, { maxRuns, note, signal }: WorkerOptions): Promise<void> {
  const { Runtime, DefaultLogger, NativeConnection, Worker } = loadSdk(engine.home, 'worker');
  const server = await Server.connect(engine.home);
  Runtime.install({
    logger: new DefaultLogger('ERROR', ({ message }) => note(message)),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
    shutdownSignals: [],
  });
  const connection = await NativeConnection.connect(server.options);
  try {
    const queue = `${TASK_QUEUE}-${randomUUID()}`;
    const { shared, own } = activitiesOf({ engine, server, queue, note, signal });
    const { namespace } = server.client.options;
    const common = { connection, namespace, maxHeartbeatThrottleInterval: '3 s' } as const;
    const workflowBundle = { codePath: await bundleWorkflow(engine.home) };
    const workers = await Promise.all([
      // A run keeps its `host` activity's slot, so a full worker leaves new runs to the others.
      Worker.create({
        ...common,
        taskQueue: TASK_QUEUE,
        activities: shared,
        workflowBundle,
        maxConcurrentActivityTaskExecutions: maxRuns,
      }),
      // No real limit here, since each run limits its own turns.
      Worker.create({
        ...common,
        taskQueue: queue,
        activities: own,
        maxConcurrentActivityTaskExecutions: 100_000,
      }),
    ]);
    const running = Promise.all(workers.map((worker) => worker.run()));
    const stop = (): void => workers.forEach((worker) => worker.shutdown());
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop);
    note(`The worker is ready for ${maxRuns} runs at a time, in namespace ${namespace}.`);
    await running;
  } finally {
    await Promise.allSettled([connection.close(), server.close()]);
  }
}
