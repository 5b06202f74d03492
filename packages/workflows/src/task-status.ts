import type { RunEvent } from './events.ts';

/** An event that is not listed leaves the status as it is. Stored runs are verified against this table. */
const STATUS_AFTER = {
  'task.created': 'queued',
  'task.started': 'running',
  'turn.started': 'running',
  'turn.ended': 'waiting',
  'attempt.stopped': 'waiting',
  'task.completed': 'completed',
  'task.failed': 'failed',
  'task.cancelled': 'cancelled',
} as const satisfies StatusTable<string>;

type StatusTable<Status> = Partial<Record<RunEvent['type'], Status>>;

/** What people and agents are shown of a task. The machine's phases are finer, and only decisions use them. */
export type TaskStatus = (typeof STATUS_AFTER)[keyof typeof STATUS_AFTER];

/**
 * A task's status as it is shown. Nothing runs in a run that is not running, but the tasks of a dead owner, and those
 * that lack a model, are stored as running.
 */
export function shownTaskStatus(stored: TaskStatus, runStatus: string): TaskStatus {
  return stored === 'running' && runStatus !== 'running' ? 'waiting' : stored;
}

/** The status that an event gives its task, if it sets one. */
export function taskStatusAfter({ type }: RunEvent): TaskStatus | undefined {
  return (STATUS_AFTER as StatusTable<TaskStatus>)[type];
}
