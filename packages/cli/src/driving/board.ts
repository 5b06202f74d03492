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
const LONGEST_ACTIVITY = 400;

/** A task as progress shows it. Times are in milliseconds since 1970. */
export interface Card {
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
export class Board {
  /** The selectors of the plan's roles. */
  roster: string[] = [];
  readonly cards = new Map<string, Card>();

  /** A resumed run begins with the tasks that it had. */
  constructor(tasks: readonly TaskView[] = []) {
    for (const task of tasks) this.cards.set(task.id, cardOf(task));
  }

  apply(event: RunEvent): void {
    if (event.type === 'task.created') {
      const { task: id, role, parent } = event;
      this.cards.set(id, { id, role, parent, status: 'queued' });
    }
    const card = 'task' in event ? this.cards.get(event.task) : undefined;
    if (card !== undefined) update(card, event);
  }

  note(task: string, entry: TranscriptEntry): void {
    const card = this.cards.get(task);
    if (card === undefined || card.endedAt !== undefined) return;
    if (entry.type === 'tool') card.activity = glimpse(entry.title);
    if (entry.type === 'message' || entry.type === 'thought') card.activity = glimpse(entry.text);
  }
}

function cardOf({ id, role, parent, status, attempts, startedAt, endedAt }: TaskView): Card {
  const attempt = attempts.at(-1);
  const timeOf = (time?: string): number | undefined => (time === undefined ? undefined : Date.parse(time));
  const model = attempt && formatModelChoice(attempt);
  return { id, role, parent, status, model, startedAt: timeOf(startedAt), endedAt: timeOf(endedAt) };
}

function update(card: Card, event: RunEvent): void {
  const status = taskStatusAfter(event);
  card.status = status ?? card.status;
  if (status === 'running') card.startedAt ??= event.at;
  if (status === 'completed' || status === 'failed' || status === 'cancelled') card.endedAt = event.at;
  if (status === 'waiting' || status === 'completed') card.activity = undefined;

  if (event.type === 'attempt.started') card.model = formatModelChoice(event.model);
  if (event.type === 'requirement.missed') card.activity = glimpse(missWords(event.miss));
  if (event.type === 'task.cancelled') card.activity = glimpse(event.reason);
  if ('failure' in event) card.activity = glimpse(event.failure.message);

  // The spinner shows whether a process is at work, which the stored status does not say in these two cases.
  if (event.type === 'attempt.failed') card.status = 'waiting';
  if (event.type === 'check.started')
    Object.assign(card, { status: 'running', activity: 'The checks are running.' });
}

function glimpse(text: string): string {
  return headOf(text, LONGEST_ACTIVITY).trim();
}
