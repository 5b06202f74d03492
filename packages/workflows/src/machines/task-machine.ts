import { createMachine } from 'xstate';

export type TaskPhase =
  'queued' | 'ready' | 'inTurn' | 'waiting' | 'checking' | 'completed' | 'failed' | 'cancelled';

const cancel = { 'task.cancelled': 'cancelled' };

/** Between turns a task may get a new attempt, and fails if no model is left for one. */
const betweenTurns = { ...cancel, 'turn.started': 'inTurn', 'task.failed': 'failed' };

const letGo = { 'attempt.stopped': { actions: 'stopAgent' } };

const ended = { type: 'final', entry: 'stopAgent' } as const;

export const taskMachine = createMachine({
  id: 'task',
  initial: 'queued',
  states: {
    queued: { on: { 'task.started': 'ready', ...cancel } },
    ready: { on: betweenTurns },
    inTurn: {
      entry: 'runTurn',
      on: {
        'turn.ended': 'waiting',
        'attempt.failed': { target: 'ready', actions: 'stopAgent' },
        'attempt.stopped': { target: 'ready', actions: 'stopAgent' },
        ...cancel,
      },
    },
    waiting: {
      on: { ...betweenTurns, ...letGo, 'check.started': 'checking', 'task.completed': 'completed' },
    },
    // Only the root comes here. `check.started` again is a new owner repeating checks that were cut.
    checking: {
      entry: 'runChecks',
      on: {
        'check.ended': 'waiting',
        'check.started': { target: 'checking', reenter: true },
        ...letGo,
        ...cancel,
      },
    },
    completed: ended,
    failed: ended,
    cancelled: ended,
  },
});
