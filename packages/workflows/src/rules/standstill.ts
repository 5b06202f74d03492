import { utcMinute } from '@farero/base';
import type { Draft } from '../draft.ts';
import { LONG_WAIT_MS } from '../failure.ts';
import { DEFAULT_MAX_WAIT_MS } from '../limits.ts';
import type { LiveTask } from '../state.ts';
import { wantsTurn } from './attempts.ts';
import { BACKOFF_MS, modelAt } from './fallback.ts';
import { pauseRun, stopAttempts } from './stopping.ts';

/** A task that a limit, a login or an outage keeps from every model for now. `until` is `Infinity` if it needs a person. */
interface Blocked {
  task: LiveTask;
  until: number;
}

/**
 * Has the run wait or pause if no task can move. The `stalled` tasks are in mid-turn, but only poll for their
 * children. They would do so for ever, so their turns are cut.
 */
export function waitIfStuck(draft: Draft, stalled: string[] = []): void {
  const { phase, tasks } = draft.state;
  if (phase !== 'running') return;
  const active = tasks.filter((task) => !needsNoTurn(task) && !stalled.includes(task.id));
  if (!active.every(wantsTurn)) return;
  const blocked = active.map((task) => ({ task, until: modelAt(draft, task) }));
  const [first] = blocked.sort((a, b) => a.until - b.until);
  if (first !== undefined) waitForModel(draft, first);
  else if (tasks.some((task) => task.questions.length > 0)) {
    if (stalled.length > 0) stopAttempts(draft, 'suspended');
    draft.emit({ type: 'run.waiting' });
  }
}

/** Keeps a run waiting for its quota under a new owner. Tasks that have a model were only polling, so get no turn. */
export function keepWaiting(draft: Draft): void {
  const pollers = draft.state.tasks.filter((task) => wantsTurn(task) && modelAt(draft, task) <= draft.now);
  waitIfStuck(
    draft,
    pollers.map(({ id }) => id),
  );
}

/** Whether the task waits for the scheduler, its children or an answer. */
function needsNoTurn(task: LiveTask): boolean {
  return task.phase === 'queued' || (task.phase === 'waiting' && !wantsTurn(task));
}

function waitForModel(draft: Draft, { task, until }: Blocked): void {
  const { limits, mayWait, waitedMs = 0 } = draft.state;
  const { maxWaitMs = mayWait ? DEFAULT_MAX_WAIT_MS : 0 } = limits;
  const waitMs = until - draft.now;
  // A wait no longer than a backoff is not worth stopping the agents for.
  if (BACKOFF_MS.some((backoff) => waitMs <= backoff)) return;
  const cause = task.obstacle === undefined ? '.' : `: ${task.obstacle.message}`;
  if (until === Infinity) {
    pauseRun(draft, { code: 'no-model', message: `${task.role} has no model left${cause}` });
    return;
  }
  // Rounded up, so that whoever resumes at that minute is not too early.
  const message = `${task.role} has no model until ${utcMinute(until + 59_999)}${cause}`;
  if (waitedMs + waitMs <= maxWaitMs) {
    stopAttempts(draft, 'suspended');
    draft.emit({ type: 'run.waiting', reason: { code: 'quota', message, until } });
  } else if (waitMs > LONG_WAIT_MS) pauseRun(draft, { code: 'no-model', message, until });
}
