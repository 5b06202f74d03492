import type { Draft } from '../draft.ts';
import { findTask } from '../state.ts';
import { takeTurn, wantsTurn } from './attempts.ts';
import { reachedLimit, timeUpAt } from './budget.ts';
import { modelAt } from './fallback.ts';
import { tasksToStart } from './scheduler.ts';
import { waitIfStuck } from './standstill.ts';
import { pauseRun } from './stopping.ts';

/** Starts every task and turn that can start without another input. If none can, the run waits or pauses. */
export function advance(draft: Draft): void {
  const hasPersonSpoken = draft.events.some(
    ({ type }) => type === 'question.answered' || type === 'message.sent',
  );
  const { phase, wakeAt = Infinity } = draft.state;
  if (phase === 'waiting' && (hasPersonSpoken || draft.now >= wakeAt)) {
    draft.emit({ type: 'run.resumed', limits: draft.state.limits });
  }
  // A task that has no model left ends here, which may free another.
  for (let seq = -1; draft.state.phase === 'running' && seq !== draft.state.seq;) {
    seq = draft.state.seq;
    startWhatCanStart(draft);
  }
  waitIfStuck(draft);
}

export function nextDeadline(draft: Draft): number | undefined {
  const { state } = draft;
  if (state.phase !== 'running') return state.wakeAt;
  const retries = state.tasks.filter(wantsTurn).map((task) => modelAt(draft, task));
  const deadline = Math.min(timeUpAt(state), ...retries);
  return deadline === Infinity ? undefined : deadline;
}

function startWhatCanStart(draft: Draft): void {
  const limit = reachedLimit(draft.state, draft.now);
  if (limit !== undefined) {
    pauseRun(draft, limit);
    return;
  }

  for (const task of tasksToStart(draft.plan, draft.state)) {
    draft.emit({ type: 'task.started', task: task.id });
  }
  for (const { id } of draft.state.tasks.filter(wantsTurn)) {
    const task = findTask(draft.state, id);
    if (task !== undefined && draft.state.phase === 'running') takeTurn(draft, task);
  }
}
