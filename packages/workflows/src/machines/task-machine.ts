import { setup } from 'xstate';
import type { EventBody, TaskEvent } from '../events.ts';
import { actions, createStep, stay, type ListsEveryEvent } from './step.ts';

/** `task.created` makes the task, so its machine starts after that event. */
export type TaskMachineEvent = Exclude<TaskEvent, { type: 'task.created' }>;

const whileLive = { 'task.cancelled': 'cancelled', 'message.sent': stay };

/** Between turns a task may get a new attempt, and fails if no model is left for one. */
const betweenTurns = {
  ...whileLive,
  'attempt.started': stay,
  'turn.started': 'inTurn',
  'task.failed': 'failed',
  'question.answered': stay,
};

const ended = { type: 'final', entry: 'stopAgent' } as const;

const states = {
  queued: { on: { 'task.started': 'ready', ...whileLive } },
  ready: { on: betweenTurns },
  inTurn: {
    entry: 'runTurn',
    on: {
      'turn.ended': 'waiting',
      'attempt.failed': { target: 'ready', actions: 'stopAgent' },
      'attempt.stopped': { target: 'ready', actions: 'stopAgent' },
      'attempt.connected': stay,
      'review.started': stay,
      'delegation.repeated': stay,
      'reports.listed': stay,
      'question.asked': stay,
      'question.answered': stay,
      'permission.used': stay,
      'result.submitted': stay,
      ...whileLive,
    },
  },
  waiting: {
    on: {
      ...betweenTurns,
      'attempt.stopped': { actions: 'stopAgent' },
      'report.requested': stay,
      'requirement.missed': stay,
      'check.started': 'checking',
      'task.completed': 'completed',
    },
  },
  // Only the root runs checks. A second `check.started` is a new owner repeating checks that were cut.
  checking: {
    entry: 'runChecks',
    on: {
      'check.ended': 'waiting',
      'check.started': { target: 'checking', reenter: true },
      'attempt.stopped': { actions: 'stopAgent' },
      ...whileLive,
    },
  },
  completed: ended,
  failed: ended,
  cancelled: ended,
} as const;

export const taskMachine = setup({ types: { events: {} as TaskMachineEvent }, actions }).createMachine({
  id: 'task',
  initial: 'queued',
  states: states satisfies ListsEveryEvent<typeof states, TaskMachineEvent>,
});

export type TaskPhase = keyof typeof states;

export const stepTask = createStep<TaskPhase>(taskMachine);

const EVENT_TYPES = new Set(
  Object.values(states).flatMap((state) => ('on' in state ? Object.keys(state.on) : [])),
);

export function isForTaskMachine(event: EventBody): event is TaskMachineEvent {
  return EVENT_TYPES.has(event.type);
}

export function hasEnded(phase: TaskPhase): boolean {
  return states[phase] === ended;
}
