import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Engine } from '@farero/runner';
import { replaceFile, type Home } from '@farero/store';
import { TASK_QUEUE } from '../protocol.ts';
import { loadSdk, sdkFolder } from '../sdk.ts';
import { Server } from '../server.ts';
import { activitiesOf } from './activities.ts';
import type { Site } from './site.ts';

export interface WorkerOptions extends Pick<Site, 'note' | 'signal'> {
  /** Runs at one time. */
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
      // Each run bounds its own turns.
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

/** The SDK joins our workflow with its own runtime. That takes seconds, so the result is kept. */
async function bundleWorkflow(home: Home): Promise<string> {
  const source = await readFile(new URL('temporal-workflow.js', import.meta.url));
  // Beside the SDK, so that its import is found. The bundler fails on a path with a link in it.
  const folder = await realpath(path.join(sdkFolder(home), 'node_modules'));
  const stem = path.join(
    folder,
    `.workflow-${createHash('sha256').update(source).digest('hex').slice(0, 16)}`,
  );
  if (!existsSync(`${stem}.bundle.js`)) {
    const { bundleWorkflowCode, DefaultLogger } = loadSdk(home, 'worker');
    await replaceFile(`${stem}.js`, source, 0o644);
    const { code } = await bundleWorkflowCode({
      workflowsPath: `${stem}.js`,
      logger: new DefaultLogger('ERROR'),
    });
    await replaceFile(`${stem}.bundle.js`, Buffer.from(code), 0o644);
  }
  return `${stem}.bundle.js`;
}
