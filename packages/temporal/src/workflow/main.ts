// The entry of the workflow bundle.
import { continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';
import { initialState } from '@farero/workflows';
import { CHECKPOINT_VERSION, MESSAGE_SIGNAL, type Checkpoint, type RunArguments } from '../protocol.ts';
import { RunWorkflow } from './run-workflow.ts';

export async function fareroRun(args: RunArguments): Promise<string> {
  const { run, rules } = args;
  const workflow = new RunWorkflow(run, rules, readCheckpoint(args));
  setHandler(defineSignal<[unknown]>(MESSAGE_SIGNAL), (signal) => workflow.receive(signal));

  const outcome = await workflow.run();
  return outcome ?? continueAsNew<typeof fareroRun>({ run, rules, checkpoint: workflow.checkpoint() });
}

function readCheckpoint({ rules, first, checkpoint }: RunArguments): Checkpoint {
  const version = checkpoint ? (checkpoint.version ?? 1) : CHECKPOINT_VERSION;
  // A plain Error fails only the workflow task, which Temporal retries until a newer worker takes it.
  if (version > CHECKPOINT_VERSION)
    throw new Error(
      `The run's checkpoint has version ${version}, and this worker reads ${CHECKPOINT_VERSION}. Upgrade farero on it.`,
    );
  // Version 2 only added optional fields: findings, and what was reviewed.
  if (checkpoint) return { ...checkpoint, version: CHECKPOINT_VERSION };
  const inbox: Checkpoint['inbox'] = first
    ? [{ id: 'start', input: { type: 'start', objective: first.objective, mayWait: first.mayWait } }]
    : [];
  return { version: CHECKPOINT_VERSION, state: initialState(rules), inbox, left: [], stints: 0, losses: 0 };
}
