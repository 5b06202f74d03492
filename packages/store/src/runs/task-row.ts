import type { ResolvedModel } from '@farero/roles';
import type { Failure, TaskStatus, Usage, Work } from '@farero/workflows';

/** Why a task failed or was cancelled. */
export type TaskError = Failure | { kind: 'cancelled'; message: string };

/** `suspended` was stopped cleanly, to go on later; `interrupted` lost its owner. */
export type AttemptOutcome = 'running' | 'completed' | 'failed' | 'cancelled' | 'suspended' | 'interrupted';

export interface TaskRow {
  id: string;
  role: string;
  parent?: string;
  maker?: string;
  continues?: string;
  conversation: string;
  status: TaskStatus;
  /** Digests of texts. */
  prompt: string;
  report?: string;
  error?: TaskError;
  work?: Work;
  endedSeq?: number;
  startedAt?: number;
  endedAt?: number;
}

export interface AttemptRow {
  task: string;
  number: number;
  model: ResolvedModel;
  session?: string;
  confirmedModel?: string;
  outcome: AttemptOutcome;
  error?: Failure;
  usage: Usage;
}

export interface QuestionRow {
  id: string;
  task: string;
  /** Digests of texts. */
  text: string;
  answer?: string;
  /** Present if it asks for permission to make a tool call. */
  call?: string;
  granted?: 1;
}
