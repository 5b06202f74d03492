import { headOf } from '@farero/base';
import {
  formatModelChoice,
  missWords,
  taskStatusAfter,
  type RunEvent,
  type TaskView,
  type TranscriptEntry,
} from '@farero/sdk';

/** More than any window is wide. */
const MAX_ACTIVITY_LENGTH = 400;

/** A task as progress shows it. Times are in milliseconds since 1970. */
export interface TaskProgress {
  id: string;
  role: string;
  parent?: string;
  status: TaskView['status'];
  model?: string;
  startedAt?: number;
  endedAt?: number;
  activity?: string;
}

/** What a run's events say about its tasks so far. */
export class RunProgress {
  /** The selectors of the plan's roles. */
  roles: string[] = [];
  readonly tasks = new Map<string, TaskProgress>();

  /** A resumed run begins with the tasks that it had. */
  constructor(tasks: readonly TaskView[] = []) {
    for (const task of tasks) this.tasks.set(task.id, progressOf(task));
  }

  apply(event: RunEvent): void {
    if (event.type === 'task.created') {
      const { task: id, role, parent } = event;
      this.tasks.set(id, { id, role, parent, status: 'queued' });
    }
    const task = 'task' in event ? this.tasks.get(event.task) : undefined;
    if (task !== undefined) update(task, event);
  }

  noteActivity(id: string, entry: TranscriptEntry): void {
    const task = this.tasks.get(id);
    if (task === undefined || task.endedAt !== undefined) return;
    if (entry.type === 'tool') task.activity = shorten(entry.title);
    if (entry.type === 'message' || entry.type === 'thought') task.activity = shorten(entry.text);
  }
}

function progressOf({ id, role, parent, status, attempts, startedAt, endedAt }: TaskView): TaskProgress {
  const attempt = attempts.at(-1);
  const timeOf = (time?: string): number | undefined => (time === undefined ? undefined : Date.parse(time));
  const model = attempt && formatModelChoice(attempt);
  return { id, role, parent, status, model, startedAt: timeOf(startedAt), endedAt: timeOf(endedAt) };
}

function update(task: TaskProgress, event: RunEvent): void {
  const status = taskStatusAfter(event);
  task.status = status ?? task.status;
  if (status === 'running') task.startedAt ??= event.at;
  if (status === 'completed' || status === 'failed' || status === 'cancelled') task.endedAt = event.at;
  if (status === 'waiting' || status === 'completed') task.activity = undefined;

  if (event.type === 'attempt.started') task.model = formatModelChoice(event.model);
  if (event.type === 'requirement.missed') task.activity = shorten(missWords(event.miss));
  if (event.type === 'task.cancelled') task.activity = shorten(event.reason);
  if ('failure' in event) task.activity = shorten(event.failure.message);

  // The spinner shows whether a process is at work, which the stored status does not say in these two cases.
  if (event.type === 'attempt.failed') task.status = 'waiting';
  if (event.type === 'check.started')
    Object.assign(task, { status: 'running', activity: 'The checks are running.' });
}

function shorten(text: string): string {
  return headOf(text, MAX_ACTIVITY_LENGTH).trim();
}
