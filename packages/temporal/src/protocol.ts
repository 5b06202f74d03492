// Histories store these names and shapes, so only add to them. A `stint` is a worker's lease on a run.
import type { Effect, Input, Plan, Reply, RunEvent, RunState, Steering, TextRef } from '@farero/workflows';

export const TASK_QUEUE = 'farero';
export const WORKFLOW_TYPE = 'fareroRun';
export const MESSAGE_SIGNAL = 'message';
export const WORKFLOW_ID_PREFIX = 'farero-';

/** Package sources that a worker downloads. One that begins with `./` is a folder of the repository. */
export const FETCHABLE = /^(github|https):/;
/** The source of a package that comes with farero, of which each worker has a copy. */
export const BUNDLED = 'bundled';

/** A worker that is silent for this long loses its leases. */
export const HEARTBEAT_TIMEOUT_MS = 15_000;

/** How a lease can fail. The first offers the run to other workers, and the second pauses it. */
export const UNSUPPORTED = 'unfit';
export const RUN_FAULT = 'stuck';

export interface RunArguments {
  run: string;
  /** The plan without its long texts, which no decision reads. */
  rules: Plan;
  /** For the first execution. `plan` is the whole plan, as gzipped JSON in base64. */
  first?: { plan: string; objective: TextRef; mayWait?: boolean };
  /** For later executions. No `version` means 1. */
  checkpoint?: Omit<Checkpoint, 'version'> & { version?: number };
}

/** Raise it with any change to `Checkpoint` or a type in it. The README has the steps. */
export const CHECKPOINT_VERSION = 2;

export interface Checkpoint {
  version: typeof CHECKPOINT_VERSION;
  state: RunState;
  deadline?: number;
  inbox: Message[];
  /** Messages for the root that came while the run was stopped. */
  left: Steering[];
  stints: number;
  /** Workers lost since a turn last ended. */
  losses: number;
  /** The last worker to leave cleanly, which has the agents' conversations. */
  lastQueue?: string;
  stint?: LeaseCheckpoint;
}

export interface LeaseCheckpoint {
  /** Set once a worker has claimed the lease. */
  queue?: string;
  /** Requests that may be unfinished. */
  orders: EffectRequest[];
}

export interface Message {
  id: string;
  /** Absent in a person's message. */
  stint?: number;
  input?: Input;
  /** Claims the lease for the worker with this task queue. */
  queue?: string;
  /** The texts that inputs name. Only mirrors read them. */
  pieces?: Piece[];
}

export interface Piece {
  digest: string;
  index: number;
  count: number;
  text: string;
}

/** One recorded decision. */
export interface Entry {
  events: RunEvent[];
  answers?: { message: string; reply: Reply };
  stints: number;
  /** False once the run has stopped and its agents are gone. */
  busy: boolean;
}

/** `seq` is the last event of the effect's decision. */
export interface EffectRequest {
  seq: number;
  effect: Effect | { type: 'leave' };
}

export interface LeaseId {
  run: string;
  stint: number;
}

export interface SharedActivities {
  /** Lasts as long as the lease, which its heartbeat keeps alive. */
  host: (id: LeaseId) => Promise<void>;
  /** A local activity. Returning the entry puts it in the history. */
  record: (entry: Entry) => Promise<Entry>;
}

/** On a worker's own task queue. `hold` replaces `host` after continue-as-new. */
export type OwnActivities = Record<'host' | 'hold', SharedActivities['host']> &
  Record<EffectRequest['effect']['type'], (id: LeaseId, request: EffectRequest) => Promise<void>>;
