import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHECKPOINT_VERSION, TASK_QUEUE, WORKFLOW_TYPE } from '../../../packages/temporal/src/protocol.ts';
import { createCluster } from './cluster.ts';
import { builtWorkflow, bundleWorkflow, loadSdk } from './sdk.ts';

const { Client, Connection, defaultPayloadConverter } = loadSdk('client');
const { NativeConnection, Worker } = loadSdk('worker');

/** The arguments of an execution that a release without checkpoint versions continued as new. */
function unversionedArguments() {
  const { events } = JSON.parse(
    readFileSync(path.join(import.meta.dirname, 'histories/3-continued.json'), 'utf8'),
  );
  const [{ data }] = events[0].workflowExecutionStartedEventAttributes.input.payloads;
  const args = JSON.parse(Buffer.from(data, 'base64').toString());
  // Otherwise the time since the recording would count towards the run's limit.
  args.checkpoint.state.at = Date.now();
  return args;
}

/** Starts a workflow with these arguments. `waitForEvent` waits for an event of one kind in its first execution. */
async function startWorkflow(cluster, args) {
  const connection = await Connection.connect({ address: cluster.env.TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  const workflowId = `farero-${args.run}`;
  const client = new Client({ connection });
  const handle = await client.workflow.start(WORKFLOW_TYPE, {
    workflowId,
    taskQueue: TASK_QUEUE,
    args: [args],
  });
  const execution = { workflowId, runId: handle.firstExecutionRunId };

  async function waitForEvent(kind) {
    for (let nextPageToken; ;) {
      const request = { namespace: 'default', execution, nextPageToken, waitNewEvent: true };
      const page = await connection.workflowService.getWorkflowExecutionHistory(request);
      const event = page.history.events.find((event) => event[kind]);
      if (event) return event[kind];
      if (page.nextPageToken.length === 0) throw new Error(`The history ended with no ${kind}.`);
      ({ nextPageToken } = page);
    }
  }
  return { handle, waitForEvent };
}

/** A worker with the built workflow, changed only in the checkpoint version that it knows. */
async function createNewerWorker(cluster) {
  const built = builtWorkflow();
  const newer = built.replace(
    `if (version > ${CHECKPOINT_VERSION})`,
    `if (version > ${CHECKPOINT_VERSION + 1})`,
  );
  expect(newer).not.toBe(built);
  const connection = await NativeConnection.connect({ address: cluster.env.TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  return Worker.create({
    connection,
    taskQueue: TASK_QUEUE,
    workflowBundle: await bundleWorkflow('newer', newer),
    activities: { record: async (entry) => entry },
  });
}

test('a checkpoint with no version is taken up, and the next one has a version', async () => {
  const cluster = await createCluster({ serverSettings: ['limit.historyCount.suggestContinueAsNew=2'] });
  const args = unversionedArguments();
  expect(args.checkpoint).not.toHaveProperty('version');
  const { waitForEvent } = await startWorkflow(cluster, args);
  await cluster.addWorker();

  const { input } = await waitForEvent('workflowExecutionContinuedAsNewEventAttributes');
  const { checkpoint } = defaultPayloadConverter.fromPayload(input.payloads[0]);
  const { state, stint } = args.checkpoint;
  expect(checkpoint).toMatchObject({
    version: CHECKPOINT_VERSION,
    state: { taskCount: state.taskCount },
    stint: { queue: stint.queue },
  });
});

test('a worker leaves a checkpoint of a newer version to a worker that knows it', async () => {
  const cluster = await createCluster();
  const args = unversionedArguments();
  const version = CHECKPOINT_VERSION + 1;
  const { handle, waitForEvent } = await startWorkflow(cluster, {
    ...args,
    checkpoint: { ...args.checkpoint, version },
  });
  const older = await cluster.addWorker();

  const { failure } = await waitForEvent('workflowTaskFailedEventAttributes');
  expect(failure.message).toBe(
    `The run's checkpoint has version ${version}, and this worker reads ${CHECKPOINT_VERSION}. Upgrade farero on it.`,
  );
  await older.end('SIGTERM');
  expect((await handle.describe()).status.name).toBe('RUNNING');
  expect((await handle.fetchHistory()).events.filter((event) => event.markerRecordedEventAttributes)).toEqual(
    [],
  );

  const newer = await createNewerWorker(cluster);
  const { details } = await newer.runUntil(waitForEvent('markerRecordedEventAttributes'));
  const entry = defaultPayloadConverter.fromPayload(details.result.payloads[0]);
  expect(entry).toMatchObject({ stints: args.checkpoint.stints, busy: true });
});
