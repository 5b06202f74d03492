import type { AnyStateMachine } from 'xstate';
import type { LifecycleEvent, RunEvent, TaskEvent } from './events.ts';
import { changeOf, createTask } from './evolve-task.ts';
import { createRunMachine } from './machines/run-machine.ts';
import { step, type Action } from './machines/step.ts';
import { taskMachine, type TaskPhase } from './machines/task-machine.ts';
import type { Plan } from './plan.ts';
import { findTask, initialState, modelKey, taskNumber, type LiveTask, type RunState } from './state.ts';
import { addUsage } from './usage.ts';

export interface Evolved {
  state: RunState;
  actions: Action[];
}

const ENDED: readonly TaskPhase[] = ['completed', 'failed', 'cancelled'];

const runMachines = new WeakMap<Plan, AnyStateMachine>();

/** The state that a journal leads to. Nothing is decided here, so later rules replay it the same. */
export function replay(
  plan: Plan,
  events: Iterable<RunEvent>,
  from: RunState = initialState(plan),
): RunState {
  let state = from;
  for (const event of events) state = evolve(plan, state, event).state;
  return state;
}

export function evolve(plan: Plan, before: RunState, event: RunEvent): Evolved {
  const state = advanceClock(before, event);
  if (event.type === 'usage.recorded') {
    return { state: { ...state, usage: addUsage(state.usage, event.usage) }, actions: [] };
  }
  if (event.type === 'violation.recorded' || event.type === 'work.recorded' || event.type === 'host.refused')
    return { state, actions: [] };
  return 'task' in event ? evolveTask(state, event) : evolveRun(plan, state, event);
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

function evolveRun(plan: Plan, state: RunState, event: LifecycleEvent): Evolved {
  const machine = runMachines.get(plan) ?? createRunMachine(plan.roles[0].selector);
  runMachines.set(plan, machine);
  const { phase, actions } = step(machine, state.phase, event.type);
  const wakeAt = event.type === 'run.waiting' ? event.reason?.until : undefined;
  return { state: { ...state, ...runChangeOf(state, event), phase, wakeAt }, actions };
}

function runChangeOf(state: RunState, event: LifecycleEvent): Partial<RunState> {
  if (event.type === 'run.ending') return { ending: { outcome: event.outcome, reason: event.reason } };
  if (event.type === 'run.started') return { mayWait: event.mayWait };
  if (event.type !== 'run.resumed') return {};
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

function evolveTask(state: RunState, event: TaskEvent & RunEvent): Evolved {
  if (event.type === 'task.created') {
    // A report from before a delegation knows nothing of its outcome.
    const others = state.tasks.map((task) =>
      task.id === event.parent && task.held ? { ...task, held: undefined } : task,
    );
    const tasks = [...others, createTask(event)];
    return { state: { ...state, tasks, taskCount: state.taskCount + 1 }, actions: [] };
  }
  const task = findTask(state, event.task);
  if (task === undefined) throw new Error(`Event ${event.seq} names ${event.task}, which is not live.`);
  const { phase, actions } = step(taskMachine, task.phase, event.type);
  const next = { ...task, ...changeOf(task, event, state.taskCount), phase };
  const tasks = ENDED.includes(phase)
    ? removeTask(state.tasks, task, event)
    : state.tasks.with(state.tasks.indexOf(task), next);
  return { state: { ...state, ...sharedChangeOf(state, task, event), tasks }, actions };
}

function removeTask(tasks: LiveTask[], ended: LiveTask, event: RunEvent): LiveTask[] {
  const others = tasks.filter((task) => task !== ended);
  // Only an ancestor cancels a task, and needs no telling.
  if (event.type === 'task.cancelled') return others;
  return others.map((task) =>
    task.id === ended.parent ? { ...task, mail: { ...task.mail, latest: event.seq } } : task,
  );
}

/** What a task's event changes for the whole run. */
function sharedChangeOf(state: RunState, task: LiveTask, event: TaskEvent): Partial<RunState> {
  switch (event.type) {
    case 'question.asked':
      return { questionCount: state.questionCount + 1 };
    case 'result.submitted':
      return { verdict: event.outcome, isAlone: event.alone !== undefined };
    case 'requirement.missed':
      return { missCount: state.missCount + 1 };
    case 'turn.ended':
      return { waitedMs: 0 };
    case 'task.completed':
      return {
        awaitedRoles: state.awaitedRoles.filter((role) => role !== task.role),
        awaitsMember: false,
        latestTasks: withLatest(state, task, false),
      };
    case 'task.failed':
      return { latestTasks: withLatest(state, task, true) };
    case 'attempt.failed':
      return {
        cooldowns: withCooldown(state, task, event.retryAt),
        ...(event.progressed && { waitedMs: 0 }),
      };
    default:
      return {};
  }
}

/** A cancelled task never comes here, so a failure cannot be hidden by starting a task and cancelling it. */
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
