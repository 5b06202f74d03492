import { createMachine, type AnyStateMachine } from 'xstate';

export type RunPhase =
  'planned' | 'running' | 'waiting' | 'paused' | 'ending' | 'completed' | 'failed' | 'cancelled';

/** The machine of a template whose first role is `root`. */
export function createRunMachine(root: string): AnyStateMachine {
  const end = { 'run.ending': 'ending' };
  return createMachine({
    id: 'run',
    initial: 'planned',
    states: {
      planned: {
        on: { 'run.started': { target: 'running', actions: { type: 'startRoot', params: { role: root } } } },
      },
      // `run.resumed` here, and while ending, is a new owner taking over from one that died.
      running: { on: { 'run.waiting': 'waiting', 'run.paused': 'paused', 'run.resumed': 'running', ...end } },
      waiting: { on: { 'run.resumed': 'running', 'run.paused': 'paused', ...end } },
      paused: { on: { 'run.resumed': 'running', ...end } },
      ending: {
        entry: 'finish',
        on: {
          'run.resumed': { target: 'ending', reenter: true },
          'run.completed': 'completed',
          'run.failed': 'failed',
          'run.cancelled': 'cancelled',
        },
      },
      completed: { type: 'final' },
      failed: { type: 'final' },
      cancelled: { type: 'final' },
    },
  });
}
