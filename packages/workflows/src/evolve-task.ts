import { assertNever } from '@farero/base';
import type { EventOf } from './events.ts';
import { isPassing, LONG_WAIT_MS, MAX_STRIKES, needsAccount } from './failure.ts';
import type { TaskMachineEvent } from './machines/task-machine.ts';
import type { Mail, Note } from './mail.ts';
import { choiceKey, modelKey, taskNumber, type LiveTask, type RunState } from './state.ts';

export function createTask({
  task,
  role,
  parent,
  maker,
  continues,
  session,
}: EventOf<'task.created'>): LiveTask {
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

/** What an event changes in its task and in the rest of the run's state, apart from the phase. */
export function changeOf(
  state: RunState,
  task: LiveTask,
  event: TaskMachineEvent,
): { task?: Partial<LiveTask>; run?: Partial<RunState> } {
  const { mail, attempt, turn } = task;
  const { taskCount } = state;
  switch (event.type) {
    case 'task.completed':
      return {
        run: {
          awaitedRoles: state.awaitedRoles.filter((role) => role !== task.role),
          awaitsMember: false,
          latestTasks: withLatest(state, task, false),
          ...(task.reviews !== undefined && { reviewed: { ...state.reviewed, [task.role]: task.reviews } }),
        },
      };
    case 'task.failed':
      return { run: { latestTasks: withLatest(state, task, true) } };
    case 'attempt.started':
      return {
        task: {
          attemptCount: event.attempt,
          attempt: { model: event.model, turns: 0 },
          lastFailure: undefined,
        },
      };
    case 'attempt.connected':
      return { task: { session: attempt && { id: event.session, model: attempt.model } } };
    case 'review.started':
      return { task: { reviews: event.files } };
    case 'attempt.stopped':
      return { task: closeAttempt(task, taskCount) };
    case 'attempt.failed':
      return {
        task: {
          ...closeAttempt(task, taskCount),
          ...strike(task, event),
          lastFailure: event.failure,
          setbacks: (task.setbacks ?? 0) + 1,
        },
        run: {
          cooldowns: withCooldown(state, task, event.retryAt),
          ...(event.progressed && { waitedMs: 0 }),
        },
      };
    case 'turn.started':
      return {
        task: {
          attempt: attempt && { ...attempt, turns: attempt.turns + 1 },
          turn: turn ?? { after: taskCount, cutAt: taskCount, repeated: [] },
          mail: { ...mail, seen: Math.max(mail.seen, mail.latest), notesSeen: mail.notes.length },
        },
      };
    case 'turn.ended':
      return {
        task: {
          turn: undefined,
          strikes: {},
          obstacle: undefined,
          setbacks: 0,
          unfinished: undefined,
          held: event.offered ? event.message : task.held,
          mail: { ...mail, delivered: mail.seen, notes: mail.notes.slice(mail.notesSeen), notesSeen: 0 },
        },
        run: { waitedMs: 0 },
      };
    case 'delegation.repeated':
      return {
        task: {
          turn: turn && { ...turn, repeated: [...turn.repeated, event.child] },
          // The agent thinks that the child is new and waits for its report, so reports in the recap are sent again.
          mail: { ...mail, seen: Math.max(mail.delivered, mail.listed) },
        },
      };
    case 'reports.listed':
      return { task: { mail: { ...mail, listed: event.through, seen: Math.max(mail.seen, event.through) } } };
    case 'question.asked':
      return { task: openQuestion(task, event), run: { questionCount: state.questionCount + 1 } };
    case 'question.answered':
      return { task: closeQuestion(task, event) };
    case 'permission.used':
      return { task: { grants: task.grants.toSpliced(task.grants.indexOf(event.call), 1) } };
    case 'message.sent':
      return { task: { mail: addNote(mail, { text: event.text }) } };
    case 'report.requested':
      return {
        task: { unfinished: { message: event.message }, mail: addNote(mail, { reportRequested: true }) },
      };
    case 'result.submitted':
      return { run: { verdict: event.outcome, isAlone: event.alone !== undefined } };
    case 'check.started':
      return { task: { held: event.report } };
    case 'requirement.missed':
      return { task: { mail: addNote(mail, { miss: event.miss }) }, run: { missCount: state.missCount + 1 } };
    case 'task.started':
    case 'task.cancelled':
    case 'check.ended':
      return {};
  }
  return assertNever(event);
}

/** Cuts the open turn, if there is one. What it was shown is sent again, as the example at `Mail` shows. */
function closeAttempt({ mail, turn }: LiveTask, taskCount: number): Partial<LiveTask> {
  return {
    attempt: undefined,
    turn: turn && { after: turn.after, cutAt: taskCount, repeated: [] },
    mail: { ...mail, seen: mail.delivered, listed: Math.min(mail.listed, mail.delivered), notesSeen: 0 },
  };
}

function openQuestion(
  { questions, requests }: LiveTask,
  { question, call }: EventOf<'question.asked'>,
): Partial<LiveTask> {
  return {
    questions: [...questions, question],
    requests: call === undefined ? requests : { ...requests, [question]: call },
  };
}

function closeQuestion(
  task: LiveTask,
  { question, text, granted }: EventOf<'question.answered'>,
): Partial<LiveTask> {
  const { [question]: call, ...requests } = task.requests;
  return {
    questions: task.questions.filter((id) => id !== question),
    requests,
    grants: granted && call !== undefined ? [...task.grants, call] : task.grants,
    mail: addNote(task.mail, { question, text }),
  };
}

function strike(
  { attempt, strikes, refused }: LiveTask,
  event: EventOf<'attempt.failed'>,
): Partial<LiveTask> {
  if (attempt === undefined) return {};
  const { failure } = event;
  // The provider may still offer the model with another effort, or without fast.
  if (failure.kind === 'unknown-model') return { refused: [...refused, choiceKey(attempt.model)] };
  const key = modelKey(attempt.model);
  if (!isPassing(failure) && !needsAccount(failure)) return { refused: [...refused, key] };
  return { strikes: { ...strikes, [key]: strikesAfter(strikes[key] ?? 0, event) }, obstacle: failure };
}

function strikesAfter(before: number, { failure, retryAt, progressed }: EventOf<'attempt.failed'>): number {
  if (retryAt === undefined) return MAX_STRIKES;
  // A long wait for a quota is no strike: `maxWaitMs` limits those.
  if ((failure.retryAfterMs ?? 0) > LONG_WAIT_MS) return 0;
  return progressed ? 1 : before + 1;
}

function addNote(mail: Mail, note: Note): Mail {
  return { ...mail, notes: [...mail.notes, note] };
}

/** Cancelled tasks are not recorded, so a failure cannot be hidden by starting a task and cancelling it. */
function withLatest(
  { latestTasks = [] }: RunState,
  { id, role, maker }: LiveTask,
  failed: boolean,
): RunState['latestTasks'] {
  const known = latestTasks.find((other) => other.role === role && other.maker === maker);
  if (known !== undefined && taskNumber(known.task) > taskNumber(id)) return latestTasks;
  return [...latestTasks.filter((other) => other !== known), { task: id, role, maker, failed }];
}

function withCooldown({ cooldowns }: RunState, { attempt }: LiveTask, until?: number): RunState['cooldowns'] {
  if (attempt === undefined || until === undefined) return cooldowns;
  const key = modelKey(attempt.model);
  return { ...cooldowns, [key]: Math.max(until, cooldowns[key] ?? 0) };
}
