// What the workflow, its workers and its readers say to each other. Histories hold it, so only add to it.
import type { Effect, Input, Plan, Reply, RunEvent, RunState, Steering, TextRef } from '@farero/workflows';

export const TASK_QUEUE = 'farero';
export const WORKFLOW_TYPE = 'fareroRun';
export const MESSAGE_SIGNAL = 'message';
export const WORKFLOW_ID_PREFIX = 'farero-';

/** The sources of packages that a worker downloads. Any other in a plan is a folder of the repository. */
export const FETCHABLE = /^(github|https):/;

/** A worker that is silent for so long has lost its runs. */
export const HEARTBEAT_TIMEOUT_MS = 15_000;

/** The types of failure with which a stint can end. After any other, the run moves on. */
export const UNSUPPORTED = 'unfit';
export const RUN_FAULT = 'stuck';

export interface RunArguments {
  run: string;
  /** The plan without its long texts, which no decision reads. */
  rules: Plan;
  /** Only for the first execution. `plan` is the whole plan, as gzipped JSON in base64. */
  first?: { plan: string; objective: TextRef; mayWait?: boolean };
  /** Only for the later ones. */
  checkpoint?: Omit<Checkpoint, 'version'> & { version?: number };
}

/** Raise it with any change to `Checkpoint` or a type in it. The README has the steps. */
export const CHECKPOINT_VERSION = 1;

export interface Checkpoint {
  version: typeof CHECKPOINT_VERSION;
  state: RunState;
  deadline?: number;
  inbox: Message[];
  /** Messages for the root that came while the run stood still. */
  left: Steering[];
  /** How many stints are over. */
  stints: number;
  /** Workers lost since a turn last ended. */
  losses: number;
  /** The queue of the worker that last left in good order. It has the agents' conversations. */
  lastQueue?: string;
  stint?: LeaseCheckpoint;
}

export interface LeaseCheckpoint {
  /** The worker's own task queue, once one has taken the run. */
  queue?: string;
  /** Those that are not known to be done. */
  orders: EffectRequest[];
}

export interface Message {
  id: string;
  /** Absent if it comes from a person. */
  stint?: number;
  input?: Input;
  /** A worker offers to take the run on this task queue. */
  queue?: string;
  /** Of texts that inputs name. They are for readers of the history, and the workflow drops them. */
  pieces?: Piece[];
}

export interface Piece {
  digest: string;
  index: number;
  count: number;
  text: string;
}

/** One decision, as the history has it. */
export interface Entry {
  events: RunEvent[];
  answers?: { message: string; reply: Reply };
  stints: number;
  /** False once the run will not go on by itself, and no agent of it is left. */
  busy: boolean;
}

/** `seq` is the last event of the decision that gave it. */
export interface EffectRequest {
  seq: number;
  effect: Effect | { type: 'leave' };
}

export interface LeaseId {
  run: string;
  stint: number;
}

/** On the shared task queue. */
export interface SharedActivities {
  /** Takes the run, and lasts as long as the stint. Its heartbeat is the worker's lease. */
  host: (id: LeaseId) => Promise<void>;
  /** A local activity. Giving the entry back is what puts it in the history. */
  record: (entry: Entry) => Promise<Entry>;
}

/** On each worker's own task queue: one for each kind of order; `host`; and `hold`, the lease after continue-as-new. */
export type OwnActivities = Record<'host' | 'hold', SharedActivities['host']> &
  Record<EffectRequest['effect']['type'], (id: LeaseId, request: EffectRequest) => Promise<void>>;
