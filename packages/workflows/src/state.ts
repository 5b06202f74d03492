import type { ResolvedModel } from '@farero/roles';
import type { Child, Outcome, Reason, Session, TextRef } from './events.ts';
import type { Failure } from './failure.ts';
import type { FindingState } from './findings.ts';
import type { Limits } from './limits.ts';
import type { RunPhase } from './machines/run-machine.ts';
import type { TaskPhase } from './machines/task-machine.ts';
import type { Mail } from './mail.ts';
import type { Plan } from './plan.ts';
import { hasMembers } from './roster.ts';
import { NO_USAGE, type Usage } from './usage.ts';

export const ROOT_TASK = 't1';

/** Raise it with any change to the state's shape, so that older checkpoints are ignored. */
export const STATE_VERSION = 3;

/**
 * What decisions need to know. Plain JSON, and apart from `findings` no larger for a long run than for a short one.
 * A Temporal history may hold the state of an earlier release, so a new field is optional.
 */
export interface RunState {
  phase: RunPhase;
  /** The number and the time of the last event. */
  seq: number;
  at: number;
  /** Live tasks, oldest first. */
  tasks: LiveTask[];
  taskCount: number;
  questionCount: number;
  /** The plan's, unless a resume has changed them. */
  limits: Limits;
  /** Hosts that resumes have allowed, beside the plan's. */
  allowHosts?: string[];
  /** The run was last started or resumed on a terminal or detached, so an absent `maxWaitMs` is 6 hours and not 0. */
  mayWait?: boolean;
  usage: Usage;
  runningMs: number;
  /** The time until which a model must not be tried, by `modelKey`. */
  cooldowns: Record<string, number>;
  /** Set while the run waits for a model: when it goes on. */
  wakeAt?: number;
  /** Time spent waiting for models since any task made progress. */
  waitedMs?: number;
  /** Required roles that have not reported yet. */
  awaitedRoles: string[];
  /** Set until any member has reported, if there are members. */
  awaitsMember?: boolean;
  /** The newest task that has completed or failed, of each role, and of each maker of a fanout role. */
  latestTasks?: (Child & { failed: boolean })[];
  findings?: FindingState[];
  /** For each `reviewLast` role that has reported, a digest of the files that its latest report is about. */
  reviewed?: Record<string, string>;
  /** How often the root has missed a requirement. */
  missCount: number;
  verdict?: 'success' | 'failure';
  /** The root has given its reason for using no member. */
  isAlone?: boolean;
  ending?: { outcome: Outcome; reason?: Reason };
}

export interface LiveTask {
  id: string;
  role: string;
  parent?: string;
  maker?: string;
  phase: TaskPhase;
  /** The task that began its conversation: itself, unless it continues another. */
  conversation: string;
  session?: Session;
  attemptCount: number;
  /** The open attempt. Its number is `attemptCount`. */
  attempt?: { model: ResolvedModel; turns: number };
  /** Failures that time or a person can fix, counted by `modelKey` since the task last made progress. */
  strikes: Record<string, number>;
  /** Failed attempts since the last good turn. */
  setbacks?: number;
  /** What is not worth another try: a whole model by `modelKey`, or one way to run it by `choiceKey`. */
  refused: string[];
  /** Why the last attempt failed, if it did. */
  lastFailure?: Failure;
  /** The latest failure that time or a person can fix. */
  obstacle?: Failure;
  mail: Mail;
  /** For a `reviewLast` role, a digest of the files as it first saw them. */
  reviews?: string;
  /** Unanswered questions. */
  questions: string[];
  /** The calls that those questions ask permission for, by question. */
  requests: Record<string, string>;
  /** Calls that the person has approved, each for one use. */
  grants: string[];
  /** The task's last report, held back by the checks, a missed requirement or a message that came meanwhile. */
  held?: TextRef;
  /** Set while the task is asked for its report: the last words of the turn that gave none. */
  unfinished?: { message?: TextRef };
  /**
   * Set while a turn is open, or was cut by a pause, a crash or a failed attempt. The agent may not remember a cut
   * turn and delegate the same work again, and it then gets the child that it already has.
   *
   * Example: with 3 tasks in the run, t1 starts a turn (`after` 3), delegates t4 and t5, and is cut (`cutAt` 5).
   * Its next attempt repeats t4's role and prompt. Since 3 < 4 <= 5 it gets t4, which is added to `repeated`.
   * The same request once more makes a new task, t6.
   */
  turn?: { after: number; cutAt: number; repeated: string[] };
}

export function initialState(plan: Plan): RunState {
  return {
    phase: 'planned',
    seq: 0,
    at: 0,
    tasks: [],
    taskCount: 0,
    questionCount: 0,
    limits: plan.limits,
    usage: NO_USAGE,
    runningMs: 0,
    cooldowns: {},
    awaitedRoles: plan.requirements.roles,
    awaitsMember: hasMembers(plan) && !plan.requirements.memberReported,
    reviewed: plan.requirements.reviewed,
    missCount: 0,
  };
}

export function findTask(state: RunState, id: string | undefined): LiveTask | undefined {
  return state.tasks.find((task) => task.id === id);
}

export function childrenOf(state: RunState, id: string): LiveTask[] {
  return state.tasks.filter((task) => task.parent === id);
}

export function hasNews({ mail }: LiveTask): boolean {
  return mail.latest > mail.seen || mail.notes.length > mail.notesSeen;
}

export function modelKey({ provider, model }: ResolvedModel): string {
  return `${provider}/${model}`;
}

export function choiceKey(model: ResolvedModel): string {
  return `${modelKey(model)}:${model.effort ?? ''}:${model.fast === true ? 'fast' : ''}`;
}

export function taskNumber(id: string): number {
  return Number(id.slice(1));
}
