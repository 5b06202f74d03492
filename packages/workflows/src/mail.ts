import type { Miss, TextRef } from './events.ts';

/**
 * What a task has been told. Its children's reports are not listed: each cursor is the `seq` of an event that
 * ended a child, and covers every report up to there.
 *
 * Example: t1 has the children t2 and t3.
 *
 *     event                           latest  seen  delivered  listed
 *     10 t2 completes                   10      0       0        0     t1 has news, so it gets a turn
 *     11 t1's turn starts               10     10       0        0     the prompt holds t2's report
 *     12 t3 completes                   12     10       0        0
 *     13 t1 calls list_delegations      12     12       0       12
 *     14 the turn ends                  12     12      12       12     both reports are delivered
 *     or 14 the turn is cut             12      0       0        0     the next prompt holds both again
 */
export interface Mail {
  /** The newest report. */
  latest: number;
  /** Shown to the agent, in a turn that may yet be cut. */
  seen: number;
  /** Shown in a turn that has ended. */
  delivered: number;
  /** Returned by `list_delegations`. */
  listed: number;
  /** Undelivered notes. The first `notesSeen` are in the open turn's prompt. */
  notes: Note[];
  notesSeen: number;
}

export type Note =
  /** The person's answer to `question`, or without one the person's message. */
  | { text: TextRef; question?: string }
  /** The engine sends the root back for a missed requirement. */
  | { miss: Miss }
  /** The engine asks for a report. */
  | { reportRequested: true };
