import { appendToMirror, hashText, readEvents, readPlan, readRun, type Database } from '@farero/store';
import { decide, replay, type Input, type Reason } from '@farero/workflows';

const reason: Reason = { code: 'workflow-closed', message: 'Its workflow was ended on the Temporal server.' };

/** Ends the copy of a run whose workflow will record no more. `at` is the server's, so all copies agree. */
export function endClosedRun(database: Database, run: string, at: number): void {
  const row = readRun(database, run);
  if (row === undefined) return;
  const plan = readPlan(database, row);
  let state = replay(plan, readEvents(database, run));
  // Those that the run is past are refused, and add no event.
  const inputs: Input[] = [
    { type: 'start', objective: hashText(plan.objective).ref },
    { type: 'cancel', reason },
    { type: 'finish' },
  ];
  for (const input of inputs.slice(state.phase === 'planned' ? 0 : 1)) {
    const decision = decide(plan, state, input, at);
    appendToMirror(database, run, decision.events, []);
    ({ state } = decision);
  }
}
