import type { TranscriptEntry } from '@farero/agents';
import { FareroError } from '@farero/base';
import { shortName } from '@farero/roles';
import { readTranscript, readTranscriptPage, TaskRows, type TranscriptRow, type Store } from '@farero/store';

export interface TaskTranscript {
  task: string;
  role: string;
  entries: (TranscriptEntry & { attempt: number; at: string })[];
}

/** The conversations of a run, or only those of one task or role. */
export function runTranscripts(store: Store, run: string, taskOrRole?: string): TaskTranscript[] {
  const all = new TaskRows(store.database, run).all();
  const namesOf = ({ id, role }: { id: string; role: string }): string[] => [id, shortName(role), role];
  const tasks = all.filter((task) => taskOrRole === undefined || namesOf(task).includes(taskOrRole));
  if (taskOrRole !== undefined && tasks.length === 0) {
    throw new FareroError('usage', 'unknown-task', `Run ${run} has no task or role ${taskOrRole}.`, {
      hint: `Name a task from t1 to t${all.length}, or a role: ${[...new Set(all.map((task) => shortName(task.role)))].join(', ')}.`,
    });
  }
  return [...transcriptsOf(store, run, tasks)];
}

/** Gives one task at a time, so that a whole run's transcripts are never in memory. */
export function* transcriptsOf(
  { database }: Store,
  run: string,
  tasks: { id: string; role: string }[],
): Generator<TaskTranscript> {
  for (const { id, role } of tasks)
    yield { task: id, role, entries: readTranscript<TranscriptEntry>(database, run, id).map(entryOf) };
}

export function transcriptPage(
  { database }: Store,
  run: string,
  task: string,
  page: { offset: number; limit: number },
): TaskTranscript['entries'] {
  return readTranscriptPage<TranscriptEntry>(database, run, task, page).map(entryOf);
}

function entryOf({ attempt, at, entry }: TranscriptRow<TranscriptEntry>): TaskTranscript['entries'][number] {
  return { attempt, at: new Date(at).toISOString(), ...entry };
}
