import type { ResolvedModel } from '@farero/roles';
import type { Opening, TextRef } from './events.ts';
import type { Note } from './mail.ts';
import { SUBSTANTIAL_LENGTH } from './report.ts';
import { modelKey, type LiveTask } from './state.ts';

/** Work for the host, to be done only after the decision's events are stored. */
export type Effect =
  /** Answered by `turnEnded` or `failed`. The first turn of an attempt starts its agent. */
  | { type: 'runTurn'; turn: Turn }
  | { type: 'stopAgent'; task: string }
  /** Answered by `checked`. */
  | { type: 'runChecks' }
  /** Answered by `finish`, once every agent is gone. */
  | { type: 'finish' };

export interface Turn {
  task: string;
  attempt: number;
  role: string;
  model: ResolvedModel;
  conversation: string;
  /** The agent's session to go on with, if there is one on this model. */
  session?: string;
  opening: Opening;
  /** The reports to deliver: those of children that ended after this event. */
  reportsAfter: number;
  notes: Note[];
  /** A long message from an earlier turn. It stays the report if this turn only signs off. */
  draft?: TextRef;
}

export function turnOf(task: LiveTask, opening: Opening): Turn {
  if (task.attempt === undefined) throw new Error(`${task.id} began a turn without an attempt.`);
  const { model } = task.attempt;
  return {
    task: task.id,
    attempt: task.attemptCount,
    role: task.role,
    model,
    conversation: task.conversation,
    session: task.session && modelKey(task.session.model) === modelKey(model) ? task.session.id : undefined,
    opening,
    reportsAfter: task.mail.delivered,
    notes: task.mail.notes,
    draft: [task.unfinished?.message, task.held].find((text) => text && text.length >= SUBSTANTIAL_LENGTH),
  };
}
