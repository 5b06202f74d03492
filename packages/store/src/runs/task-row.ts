import type { ResolvedModel } from '@farero/roles';
import type { Failure, TaskStatus, Usage, Work } from '@farero/workflows';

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
  error?: Failure | { kind: 'cancelled'; message: string };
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
  outcome: 'running' | 'completed' | 'failed' | 'cancelled' | 'suspended' | 'interrupted';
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
