import type { ResolvedModel } from '@farero/roles';
import type { Miss, Outcome, Reason, Session, TextRef } from './events.ts';
import type { Failure } from './failure.ts';
import type { Limits } from './limits.ts';
import type { RunPhase } from './machines/run-machine.ts';
import type { TaskPhase } from './machines/task-machine.ts';
import type { Plan } from './plan.ts';
import { NO_USAGE, type Usage } from './usage.ts';

export const ROOT_TASK = 't1';

/** Raise it with any change to the state's shape, so that older checkpoints are passed over. */
export const STATE_VERSION = 1;

/** What decisions need to know. Plain JSON, and no larger for a long run than for a short one. */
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
  usage: Usage;
  runningMs: number;
  /** Models that asked to be left alone, by `modelKey`, and until when. */
  cooldowns: Record<string, number>;
  /** Required roles that have not reported yet. */
  awaitedRoles: string[];
  /** How often the root has missed a requirement. */
  missCount: number;
  verdict?: 'success' | 'failure';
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
  /** Failures since the last good turn, by `modelKey`. */
  strikes: Record<string, number>;
  /** What is not worth another try: a whole model by `modelKey`, or one way to run it by `choiceKey`. */
  refused: string[];
  /** Why the last attempt failed, if it did. */
  lastFailure?: Failure;
  mail: Mail;
  /** Unanswered questions. */
  questions: string[];
  /** The calls that those questions ask permission for, by question. */
  requests: Record<string, string>;
  /** Calls that the person has approved, each for one use. */
  grants: string[];
  /** The report that waits for the checks. */
  held?: TextRef;
  /** Set while a turn is open or cut. Tasks numbered above `after` were created since it began. */
  turn?: { after: number; cutAt: number; repeated: string[] };
}

/** Children's reports are tracked by the `seq` of the events that ended them, not one by one. */
export interface Mail {
  latest: number;
  /** Shown to the agent, in a turn that may yet be cut. */
  seen: number;
  /** Shown in a turn that has ended. */
  delivered: number;
  /** Returned by `list_delegations`. */
  listed: number;
  /** Undelivered answers and messages. The first `notesSeen` are in the open turn's prompt. */
  notes: Note[];
  notesSeen: number;
}

/** From the person, an answer if it names a question and else a message. From the engine, a miss. */
export type Note = { text: TextRef; question?: string } | { miss: Miss };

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
