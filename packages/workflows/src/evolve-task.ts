import type { TaskEvent } from './events.ts';
import { isPassing, LONG_WAIT_MS, MAX_STRIKES, needsAccount } from './failure.ts';
import { choiceKey, modelKey, type LiveTask, type Mail, type Note } from './state.ts';

type Created = Extract<TaskEvent, { type: 'task.created' }>;
type Answered = Extract<TaskEvent, { type: 'question.answered' }>;
type Failed = Extract<TaskEvent, { type: 'attempt.failed' }>;

export function createTask({ task, role, parent, maker, continues, session }: Created): LiveTask {
  return {
    id: task,
    role,
    parent,
    maker,
    phase: 'queued',
    conversation: continues?.conversation ?? task,
    session: continues?.session ?? session,
    attemptCount: 0,
    strikes: {},
    refused: [],
    mail: { latest: 0, seen: 0, delivered: 0, listed: 0, notes: [], notesSeen: 0 },
    questions: [],
    requests: {},
    grants: [],
  };
}

/** What an event changes in its task, apart from the phase. `taskCount` is the run's. */
export function changeOf(task: LiveTask, event: TaskEvent, taskCount: number): Partial<LiveTask> {
  const { mail, attempt, turn } = task;
  switch (event.type) {
    case 'attempt.started':
      return {
        attemptCount: event.attempt,
        attempt: { model: event.model, turns: 0 },
        lastFailure: undefined,
      };
    case 'attempt.connected':
      return { session: attempt && { id: event.session, model: attempt.model } };
    case 'attempt.stopped':
      return closeAttempt(task, taskCount);
    case 'attempt.failed':
      return {
        ...closeAttempt(task, taskCount),
        ...strike(task, event),
        lastFailure: event.failure,
        setbacks: (task.setbacks ?? 0) + 1,
      };
    case 'turn.started':
      return {
        attempt: attempt && { ...attempt, turns: attempt.turns + 1 },
        turn: turn ?? { after: taskCount, cutAt: taskCount, repeated: [] },
        mail: { ...mail, seen: Math.max(mail.seen, mail.latest), notesSeen: mail.notes.length },
      };
    case 'turn.ended':
      return {
        turn: undefined,
        strikes: {},
        obstacle: undefined,
        setbacks: 0,
        unfinished: undefined,
        held: event.offered ? event.message : task.held,
        mail: { ...mail, delivered: mail.seen, notes: mail.notes.slice(mail.notesSeen), notesSeen: 0 },
      };
    case 'delegation.repeated':
      return {
        turn: turn && { ...turn, repeated: [...turn.repeated, event.child] },
        // The agent takes the child for new, so it expects a report that its recap may have held.
        mail: { ...mail, seen: Math.max(mail.delivered, mail.listed) },
      };
    case 'reports.listed':
      return { mail: { ...mail, listed: event.through, seen: Math.max(mail.seen, event.through) } };
    case 'question.asked':
      return {
        questions: [...task.questions, event.question],
        requests:
          event.call === undefined ? task.requests : { ...task.requests, [event.question]: event.call },
      };
    case 'question.answered':
      return closeQuestion(task, event);
    case 'permission.used':
      return { grants: task.grants.toSpliced(task.grants.indexOf(event.call), 1) };
    case 'check.started':
      return { held: event.report };
    case 'requirement.missed':
      return { mail: addNote(mail, { miss: event.miss }) };
    case 'report.requested':
      return { unfinished: { message: event.message }, mail: addNote(mail, { reportRequested: true }) };
    case 'message.sent':
      return { mail: addNote(mail, { text: event.text }) };
    default:
      return {};
  }
}

/** What an open turn was shown counts as not delivered. */
function closeAttempt({ mail, turn }: LiveTask, taskCount: number): Partial<LiveTask> {
  return {
    attempt: undefined,
    turn: turn && { after: turn.after, cutAt: taskCount, repeated: [] },
    mail: { ...mail, seen: mail.delivered, listed: Math.min(mail.listed, mail.delivered), notesSeen: 0 },
  };
}

function closeQuestion(task: LiveTask, { question, text, granted }: Answered): Partial<LiveTask> {
  const { [question]: call, ...requests } = task.requests;
  return {
    questions: task.questions.filter((id) => id !== question),
    requests,
    grants: granted && call !== undefined ? [...task.grants, call] : task.grants,
    mail: addNote(task.mail, { question, text }),
  };
}

function strike({ attempt, strikes, refused }: LiveTask, event: Failed): Partial<LiveTask> {
  if (attempt === undefined) return {};
  const { failure } = event;
  // The provider may still offer the model with another effort, or without fast.
  if (failure.kind === 'unknown-model') return { refused: [...refused, choiceKey(attempt.model)] };
  const key = modelKey(attempt.model);
  if (!isPassing(failure) && !needsAccount(failure)) return { refused: [...refused, key] };
  return { strikes: { ...strikes, [key]: strikesAfter(strikes[key] ?? 0, event) }, obstacle: failure };
}

function strikesAfter(before: number, { failure, retryAt, progressed }: Failed): number {
  if (retryAt === undefined) return MAX_STRIKES;
  // `maxWaitMs` bounds these instead.
  if ((failure.retryAfterMs ?? 0) > LONG_WAIT_MS) return 0;
  return progressed ? 1 : before + 1;
}

function addNote(mail: Mail, note: Note): Mail {
  return { ...mail, notes: [...mail.notes, note] };
}
