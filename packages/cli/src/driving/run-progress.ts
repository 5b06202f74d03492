import { headOf } from '@farero/base';
import {
  addUsage,
  formatModelChoice,
  hasUnknownCost,
  missWords,
  NO_USAGE,
  taskStatusAfter,
  type AttemptView,
  type RunEvent,
  type TaskView,
  type TranscriptEntry,
  type Usage,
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
  /** What it last said, or what last happened to it. */
  activity?: string;
  /** The titles of the tool calls that are running, by id, oldest first. */
  calls: Map<string, string>;
  attempts: Pick<AttemptView, 'usage' | 'outcome'>[];
  /** The sum of its attempts. */
  usage: Usage;
}

/** What a run's events say about its tasks so far. */
export class RunProgress {
  /** The selectors of the plan's roles. */
  roles: string[] = [];
  readonly tasks = new Map<string, TaskProgress>();
  /** False while the run waits or is paused, when no task is at work whatever its last event said. */
  isRunning = true;

  /** A resumed run begins with the tasks that it had. */
  constructor(tasks: readonly TaskView[] = []) {
    for (const task of tasks) this.tasks.set(task.id, progressOf(task));
  }

  get usage(): Usage {
    let total = NO_USAGE;
    for (const { usage } of this.tasks.values()) total = addUsage(total, usage);
    return total;
  }

  apply(event: RunEvent): void {
    if (!('task' in event)) this.isRunning = event.type !== 'run.waiting' && event.type !== 'run.paused';
    if (event.type === 'task.created') {
      const { task: id, role, parent } = event;
      this.tasks.set(id, progressOf({ id, role, parent, status: 'queued', attempts: [] }));
    }
    const task = 'task' in event ? this.tasks.get(event.task) : undefined;
    if (task === undefined) return;
    updateStatus(task, event);
    updateUsage(task, event);
  }

  noteActivity(id: string, entry: TranscriptEntry): void {
    const task = this.tasks.get(id);
    if (task === undefined || task.endedAt !== undefined) return;
    if (entry.type === 'message' || entry.type === 'thought') task.activity = shorten(entry.text);
  }

  noteCall(id: string, call: string, title: string | undefined): void {
    const calls = this.tasks.get(id)?.calls;
    if (title === undefined) calls?.delete(call);
    else calls?.set(call, shorten(title));
  }
}

function progressOf(task: Omit<TaskView, 'prompt'>): TaskProgress {
  const { id, role, parent, status, attempts, startedAt, endedAt } = task;
  const attempt = attempts.at(-1);
  const timeOf = (time?: string): number | undefined => (time === undefined ? undefined : Date.parse(time));
  const model = attempt && formatModelChoice(attempt);
  const times = { startedAt: timeOf(startedAt), endedAt: timeOf(endedAt) };
  const own = attempts.map(({ usage, outcome }) => ({ usage, outcome }));
  return { id, role, parent, status, model, ...times, calls: new Map(), attempts: own, usage: sumOf(own) };
}

function sumOf(attempts: TaskProgress['attempts']): Usage {
  const sum = attempts.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  return hasUnknownCost(attempts) ? { ...sum, partialCost: true } : sum;
}

function updateUsage(task: TaskProgress, event: RunEvent): void {
  const { attempts } = task;
  if (event.type === 'attempt.started') attempts[event.attempt - 1] = { usage: NO_USAGE, outcome: 'running' };
  const attempt = event.type === 'usage.recorded' ? attempts[event.attempt - 1] : attempts.at(-1);
  if (attempt && event.type === 'usage.recorded') attempt.usage = addUsage(attempt.usage, event.usage);
  if (attempt && event.type === 'attempt.stopped') attempt.outcome = event.outcome;
  task.usage = sumOf(attempts);
}

function updateStatus(task: TaskProgress, event: RunEvent): void {
  const status = taskStatusAfter(event);
  task.status = status ?? task.status;
  if (status === 'running') task.startedAt ??= event.at;
  if (status === 'completed' || status === 'failed' || status === 'cancelled') task.endedAt = event.at;
  if (status === 'waiting' || status === 'completed') task.activity = undefined;

  // A failure that an earlier attempt met is no longer what the task is doing.
  if (event.type === 'attempt.started') {
    task.activity = undefined;
    task.model = formatModelChoice(event.model);
  }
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
