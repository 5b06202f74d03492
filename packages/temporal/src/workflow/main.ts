// The entry of the workflow bundle.
import { continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';
import { initialState } from '@farero/workflows';
import { MESSAGE_SIGNAL, type Message, type RunArguments } from '../protocol.ts';
import { RunWorkflow } from './run-workflow.ts';

/** Gives how the run ended. */
export async function fareroRun({ run, rules, first, checkpoint }: RunArguments): Promise<string> {
  const inbox: Message[] = first
    ? [{ id: 'start', input: { type: 'start', objective: first.objective, mayWait: first.mayWait } }]
    : [];
  const workflow = new RunWorkflow(
    run,
    rules,
    checkpoint ?? { state: initialState(rules), inbox, left: [], stints: 0, losses: 0 },
  );
  setHandler(defineSignal<[unknown]>(MESSAGE_SIGNAL), (signal) => workflow.receive(signal));

  const outcome = await workflow.run();
  return outcome ?? continueAsNew<typeof fareroRun>({ run, rules, checkpoint: workflow.checkpoint() });
}
