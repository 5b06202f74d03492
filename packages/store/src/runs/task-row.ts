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

export const TASK_COLUMNS = `id, role, parent, maker, continues, conversation, status, prompt, report, error, work,
  ended_seq, started_at, ended_at`;

export const ATTEMPT_COLUMNS = 'task, number, model, session, confirmed_model, outcome, error, usage';

/** Takes the values of `TASK_COLUMNS`. */
export function toTaskRow(values: unknown[]): TaskRow {
  const [id, role, parent, maker, continues, conversation, status, prompt, report, error, work] = values;
  const [endedSeq, startedAt, endedAt] = values.slice(-3);
  return {
    id,
    role,
    parent: parent ?? undefined,
    maker: maker ?? undefined,
    continues: continues ?? undefined,
    conversation,
    status,
    prompt,
    report: report ?? undefined,
    error: parse(error),
    work: parse(work),
    endedSeq: endedSeq ?? undefined,
    startedAt: startedAt ?? undefined,
    endedAt: endedAt ?? undefined,
  } as TaskRow;
}

/** Takes the values of `ATTEMPT_COLUMNS`. */
export function toAttemptRow(values: unknown[]): AttemptRow {
  const [task, number, model, session, confirmedModel, outcome, error, usage] = values;
  return {
    task,
    number,
    model: parse(model),
    session: session ?? undefined,
    confirmedModel: confirmedModel ?? undefined,
    outcome,
    error: parse(error),
    usage: parse(usage),
  } as AttemptRow;
}

function parse(json: unknown): unknown {
  return json === null ? undefined : JSON.parse(json as string);
}
