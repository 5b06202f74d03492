import { headOf } from '@farero/base';
import {
  formatModelChoice,
  missWords,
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
    if (card !== undefined) Object.assign(card, changeOf(event, card));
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

function changeOf(event: RunEvent, card: Card): Partial<Card> {
  switch (event.type) {
    case 'task.started':
      return { status: 'running', startedAt: card.startedAt ?? event.at };
    case 'attempt.started':
      return { status: 'running', model: formatModelChoice(event.model) };
    case 'turn.started':
      return { status: 'running' };
    case 'turn.ended':
    case 'attempt.stopped':
      return { status: 'waiting', activity: undefined };
    case 'check.started':
      return { status: 'running', activity: 'The checks are running.' };
    case 'requirement.missed':
      return { activity: glimpse(missWords(event.miss)) };
    case 'attempt.failed':
      return { status: 'waiting', activity: glimpse(event.failure.message) };
    case 'task.completed':
      return { status: 'completed', endedAt: event.at, activity: undefined };
    case 'task.failed':
      return { status: 'failed', endedAt: event.at, activity: glimpse(event.failure.message) };
    case 'task.cancelled':
      return { status: 'cancelled', endedAt: event.at, activity: glimpse(event.reason) };
    default:
      return {};
  }
}

function glimpse(text: string): string {
  return headOf(text, LONGEST_ACTIVITY).trim();
}
