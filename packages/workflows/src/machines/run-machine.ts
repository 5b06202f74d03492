import { setup } from 'xstate';
import type { FindingEvent, LifecycleEvent, RecordEvent } from '../events.ts';
import { actions, createStep, stay, type ListsEveryEvent } from './step.ts';

export type RunMachineEvent = LifecycleEvent | FindingEvent | RecordEvent;

const records = {
  'usage.recorded': stay,
  'violation.recorded': stay,
  'work.recorded': stay,
  'host.refused': stay,
};

const untilEnding = { 'run.ending': 'ending', ...records };

// `run.resumed` while running or ending is a new owner taking over from one that died.
const states = {
  planned: { on: { 'run.started': { target: 'running', actions: 'startRoot' } } },
  running: {
    on: {
      'run.waiting': 'waiting',
      'run.paused': 'paused',
      'run.resumed': 'running',
      'finding.reported': stay,
      'finding.settled': stay,
      ...untilEnding,
    },
  },
  waiting: { on: { 'run.resumed': 'running', 'run.paused': 'paused', ...untilEnding } },
  paused: { on: { 'run.resumed': 'running', ...untilEnding } },
  ending: {
    entry: 'finish',
    on: {
      'run.resumed': { target: 'ending', reenter: true },
      'run.completed': 'completed',
      'run.failed': 'failed',
      'run.cancelled': 'cancelled',
      ...records,
    },
  },
  completed: { type: 'final' },
  failed: { type: 'final' },
  cancelled: { type: 'final' },
} as const;

export const runMachine = setup({ types: { events: {} as RunMachineEvent }, actions }).createMachine({
  id: 'run',
  initial: 'planned',
  states: states satisfies ListsEveryEvent<typeof states, RunMachineEvent>,
});

export type RunPhase = keyof typeof states;

export const stepRun = createStep<RunPhase>(runMachine);
