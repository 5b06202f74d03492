import type { Draft } from '../draft.ts';
import type { Reason } from '../events.ts';
import type { Failure } from '../failure.ts';
import { childrenOf, ROOT_TASK, type LiveTask } from '../state.ts';

/** A member's failure is only a report to its parent. The root's ends the run. */
export function failTask(draft: Draft, task: LiveTask, failure: Failure): void {
  cancelChildren(draft, task, `Its parent ${task.id} failed.`);
  draft.emit({ type: 'task.failed', task: task.id, failure });
  if (task.id !== ROOT_TASK) return;
  const reason = { code: failure.kind, message: `${task.role} failed: ${failure.message}` };
  draft.emit({ type: 'run.ending', outcome: 'failed', reason });
}

export function cancelTask(draft: Draft, task: LiveTask, reason: string): void {
  cancelChildren(draft, task, `Its parent ${task.id} was cancelled.`);
  draft.emit({ type: 'task.cancelled', task: task.id, reason });
}

export function cancelRun(draft: Draft, reason: Reason): void {
  cancelTask(draft, draft.task(ROOT_TASK), reason.message);
  draft.emit({ type: 'run.ending', outcome: 'cancelled', reason });
}

export function pauseRun(draft: Draft, reason: Reason): void {
  stopAttempts(draft, 'suspended');
  draft.emit({ type: 'run.paused', reason });
}

export function stopAttempts(draft: Draft, outcome: 'suspended' | 'interrupted'): void {
  for (const task of draft.state.tasks) {
    if (task.attempt)
      draft.emit({ type: 'attempt.stopped', task: task.id, attempt: task.attemptCount, outcome });
  }
}

function cancelChildren(draft: Draft, task: LiveTask, reason: string): void {
  for (const child of childrenOf(draft.state, task.id)) cancelTask(draft, child, reason);
}
