import { appendToMirror, hashText, readEvents, readPlan, readRun, type Database } from '@farero/store';
import { decide, replay, type Input, type Reason } from '@farero/workflows';

const reason: Reason = { code: 'workflow-closed', message: 'Its workflow was ended on the Temporal server.' };

/** Ends the mirror of a closed workflow. `at` is the server's time, so that all mirrors agree. */
export function endClosedRun(database: Database, run: string, at: number): void {
  const row = readRun(database, run);
  if (row === undefined) return;
  const plan = readPlan(database, row);
  let state = replay(plan, readEvents(database, run));
  // An input that comes too late is refused, and adds no event.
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
