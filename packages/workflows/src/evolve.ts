import { assertNever } from '@farero/base';
import type { EventOf, RunEvent } from './events.ts';
import { changeOf, createTask } from './evolve-task.ts';
import { findingIndex, type FindingState } from './findings.ts';
import { stepRun, type RunMachineEvent } from './machines/run-machine.ts';
import type { Action } from './machines/step.ts';
import { hasEnded, isForTaskMachine, stepTask, type TaskMachineEvent } from './machines/task-machine.ts';
import type { Plan } from './plan.ts';
import { findTask, initialState, type LiveTask, type RunState } from './state.ts';
import { addUsage } from './usage.ts';

export interface Evolved {
  state: RunState;
  actions: Action[];
}

/** The state that a journal leads to. No rule runs here, so a release with other rules gives the same state. */
export function replay(
  plan: Plan,
  events: Iterable<RunEvent>,
  from: RunState = initialState(plan),
): RunState {
  let state = from;
  for (const event of events) state = evolve(state, event).state;
  return state;
}

export function evolve(before: RunState, event: RunEvent): Evolved {
  const state = advanceClock(before, event);
  if (event.type === 'task.created') return { state: addTask(state, createTask(event)), actions: [] };
  if (isForTaskMachine(event)) return evolveTask(state, event);
  const { phase, actions } = stepRun(state.phase, event.type);
  return { state: { ...state, ...runChangeOf(state, event), phase }, actions };
}

function advanceClock(state: RunState, event: RunEvent): RunState {
  // Between an owner's death and the first event of the next one, nothing was running.
  const running = state.phase === 'running' && event.type !== 'run.resumed';
  const runningMs = state.runningMs + (running ? event.at - state.at : 0);
  const next = { ...state, seq: event.seq, at: event.at, runningMs };
  if (state.wakeAt === undefined) return next;
  const waited = Math.max(0, Math.min(event.at, state.wakeAt) - state.at);
  return { ...next, waitedMs: (state.waitedMs ?? 0) + waited };
}

/** What an event of the run's machine changes, apart from the phase. */
function runChangeOf(state: RunState, event: RunMachineEvent): Partial<RunState> {
  switch (event.type) {
    case 'run.started':
      return { mayWait: event.mayWait };
    case 'run.waiting':
      return { wakeAt: event.reason?.until };
    case 'run.paused':
      return { wakeAt: undefined };
    case 'run.resumed':
      return { ...resumeChangeOf(state, event), wakeAt: undefined };
    case 'run.ending':
      return { ending: { outcome: event.outcome, reason: event.reason }, wakeAt: undefined };
    case 'usage.recorded':
      return { usage: addUsage(state.usage, event.usage) };
    case 'finding.reported':
      return { findings: (state.findings ?? []).concat({ severity: event.severity, status: 'unconfirmed' }) };
    case 'finding.settled':
      return { findings: withVerdict(state.findings ?? [], event) };
    case 'run.completed':
    case 'run.failed':
    case 'run.cancelled':
    case 'violation.recorded':
    case 'work.recorded':
    case 'host.refused':
      return {};
  }
  return assertNever(event);
}

function withVerdict(
  findings: FindingState[],
  { finding, verdict, of }: EventOf<'finding.settled'>,
): FindingState[] {
  const index = findingIndex(finding);
  const before = findings[index];
  if (before === undefined) throw new Error(`The run has no finding ${finding}.`);
  return findings.with(index, { severity: before.severity, status: verdict, of });
}

function resumeChangeOf(state: RunState, event: EventOf<'run.resumed'>): Partial<RunState> {
  const { limits, allowHosts, mayWait = state.mayWait } = event;
  const given = {
    limits,
    mayWait,
    ...(allowHosts && { allowHosts: [...(state.allowHosts ?? []), ...allowHosts] }),
  };
  if (state.phase !== 'paused') return given;
  // Whoever resumes a paused run may have logged in or raised a quota, so every model gets a new chance.
  const tasks = state.tasks.map((task) => ({ ...task, strikes: {}, setbacks: 0, refused: [] }));
  return { ...given, cooldowns: {}, waitedMs: 0, tasks };
}

function addTask(state: RunState, created: LiveTask): RunState {
  // The parent's held report is dropped, because it was written without the new child's outcome.
  const others = state.tasks.map((task) =>
    task.id === created.parent && task.held ? { ...task, held: undefined } : task,
  );
  return { ...state, tasks: [...others, created], taskCount: state.taskCount + 1 };
}

function evolveTask(state: RunState, event: RunEvent & TaskMachineEvent): Evolved {
  const task = findTask(state, event.task);
  if (task === undefined) throw new Error(`Event ${event.seq} names ${event.task}, which is not live.`);
  const { phase, actions } = stepTask(task.phase, event.type);
  const change = changeOf(state, task, event);
  const tasks = hasEnded(phase)
    ? removeTask(state.tasks, task, event)
    : state.tasks.with(state.tasks.indexOf(task), { ...task, ...change.task, phase });
  return { state: { ...state, ...change.run, tasks }, actions };
}

function removeTask(tasks: LiveTask[], ended: LiveTask, event: RunEvent): LiveTask[] {
  const others = tasks.filter((task) => task !== ended);
  // The parent gets no mail about a cancelled child: it cancelled the child itself, or is ending too.
  if (event.type === 'task.cancelled') return others;
  return others.map((task) =>
    task.id === ended.parent ? { ...task, mail: { ...task.mail, latest: event.seq } } : task,
  );
}
