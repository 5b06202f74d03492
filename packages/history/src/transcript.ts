import type { TranscriptEntry } from '@farero/agents';
import { FareroError } from '@farero/base';
import { shortName } from '@farero/roles';
import {
  hasOwner,
  readTranscript,
  readTranscriptPage,
  TaskRows,
  type TranscriptRow,
  type Store,
} from '@farero/store';

/** `open` marks a tool call that had not ended when it was stored. */
export type StoredEntry = TranscriptEntry & { open?: true };

export interface TaskTranscript {
  task: string;
  role: string;
  /** A tool call's `status` is `running` only while its agent is alive. One that never ended is `unfinished`. */
  entries: (TranscriptEntry & { attempt: number; at: string })[];
}

type Task = Record<'id' | 'role', string>;

const UNFINISHED_STATUSES = ['pending', 'in_progress', 'running'];

/** The conversations of a run, or only those of one task or role. */
export function runTranscripts(store: Store, run: string, taskOrRole?: string): TaskTranscript[] {
  const all = new TaskRows(store.database, run).all();
  const tasks = all.filter((task) => isNamed(task, taskOrRole));
  if (taskOrRole !== undefined && tasks.length === 0) throw unknownTask(run, taskOrRole, all);
  return [...transcriptsOf(store, run, tasks)];
}

/** Whether `taskOrRole` is the task's id or role. With no name, every task matches. */
export function isNamed({ id, role }: Task, taskOrRole: string | undefined): boolean {
  return taskOrRole === undefined || [id, shortName(role), role].includes(taskOrRole);
}

export function unknownTask(run: string, taskOrRole: string, tasks: Task[]): FareroError {
  const roles = [...new Set(tasks.map((task) => shortName(task.role)))];
  return new FareroError('usage', 'unknown-task', `Run ${run} has no task or role ${taskOrRole}.`, {
    hint: `Name a task from t1 to t${tasks.length}, or a role: ${roles.join(', ')}.`,
  });
}

/** Gives one task at a time, so that a whole run's transcripts are never in memory. */
export function* transcriptsOf(store: Store, run: string, tasks: Task[]): Generator<TaskTranscript> {
  for (const { id, role } of tasks) {
    const rows = readTranscript<StoredEntry>(store.database, run, id);
    yield { task: id, role, entries: rows.map(entryReader(store, run)) };
  }
}

export interface TranscriptPage extends Pick<TaskTranscript, 'entries'> {
  page: number;
  pages: number;
}

export function transcriptPage(
  store: Store,
  run: string,
  task: string,
  wanted: { page?: number; size: number },
): TranscriptPage {
  const { rows, ...place } = readTranscriptPage<StoredEntry>(store.database, run, task, wanted);
  return { entries: rows.map(entryReader(store, run)), ...place };
}

/** Turns rows that were read together into entries. It asks once for each task which of its attempts is alive. */
export function entryReader(
  { home, database }: Store,
  run: string,
): (row: TranscriptRow<StoredEntry>) => TaskTranscript['entries'][number] {
  const liveAttempts = new Map<string, number | undefined>();
  const isAlive = (task: string, attempt: number): boolean => {
    if (!liveAttempts.has(task)) {
      const attempts = hasOwner(home, run) ? new TaskRows(database, run).attempts(task) : [];
      liveAttempts.set(task, attempts.find(({ outcome }) => outcome === 'running')?.number);
    }
    return liveAttempts.get(task) === attempt;
  };
  return ({ task, attempt, at, entry: { open, ...entry } }) => {
    const shown = { attempt, at: new Date(at).toISOString(), ...entry };
    if (shown.type !== 'tool' || !(open ?? UNFINISHED_STATUSES.includes(shown.status))) return shown;
    return { ...shown, status: open && isAlive(task, attempt) ? 'running' : 'unfinished' };
  };
}
