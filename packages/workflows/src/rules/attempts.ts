import type { Draft } from '../draft.ts';
import type { Opening } from '../events.ts';
import { MAX_SETBACKS, type Failure } from '../failure.ts';
import type { AttemptFailure } from '../inputs.ts';
import { hasNews, ROOT_TASK, type LiveTask } from '../state.ts';
import { allowsFallback, nextModel, retryTime } from './fallback.ts';
import { failTask, pauseRun } from './stopping.ts';

const NO_MODEL: Failure = { kind: 'unknown-model', message: 'The role has no model that can be used.' };

export function wantsTurn(task: LiveTask): boolean {
  return task.phase === 'ready' || (task.phase === 'waiting' && hasNews(task));
}

/** Begins the task's next turn, on a new attempt if need be, unless it has to wait for a model. */
export function takeTurn(draft: Draft, task: LiveTask): void {
  if (task.attempt === undefined) {
    const next = nextModel(draft.plan, draft.state, task, draft.now);
    if (next === undefined) {
      failWithoutModel(draft, task);
      return;
    }
    if (next.at > draft.now) return;
    draft.emit({ type: 'attempt.started', task: task.id, attempt: task.attemptCount + 1, model: next.model });
  }
  draft.emit({ type: 'turn.started', task: task.id, opening: openingOf(task) });
}

export function failAttempt(draft: Draft, task: LiveTask, input: AttemptFailure): void {
  const { failure, confirmedModel } = input;
  const progressed = input.progressed && (task.setbacks ?? 0) < MAX_SETBACKS;
  draft.emit({
    type: 'attempt.failed',
    task: task.id,
    attempt: task.attemptCount,
    failure,
    retryAt: retryTime(task, { ...input, progressed }, draft.now),
    confirmedModel,
    ...(progressed && { progressed }),
  });
  if (allowsFallback(failure)) return;
  if (failure.kind === 'idle' && task.id === ROOT_TASK) {
    pauseRun(draft, { code: 'limit', limit: 'idleTimeoutMs', message: `${task.role}: ${failure.message}` });
    return;
  }
  failTask(draft, task, failure);
}

function openingOf(task: LiveTask): Opening {
  if (task.attempt !== undefined) return 'news';
  return task.attemptCount === 0 ? 'brief' : 'recap';
}

/** Fails the task. If no provider has the root's model the run pauses instead, since a person can add one. */
function failWithoutModel(draft: Draft, task: LiveTask): void {
  const failure = task.lastFailure ?? NO_MODEL;
  if (task.id !== ROOT_TASK || failure.kind !== 'unknown-model') failTask(draft, task, failure);
  else pauseRun(draft, { code: 'no-model', message: `${task.role} has no model left: ${failure.message}` });
}
