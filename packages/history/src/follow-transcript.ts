import { setTimeout } from 'node:timers/promises';
import { memoize } from '@farero/base';
import { readPlan, TaskRows, TranscriptCursor, type Store } from '@farero/store';
import { requireRun } from './find-run.ts';
import { POLL_MS } from './follow-run.ts';
import { entryReader, isNamed, unknownTask, type StoredEntry, type TaskTranscript } from './transcript.ts';

/** A prompt or a message can be megabytes long. */
const PAGE_SIZE = 100;
const TASK_ID = /^t[1-9]\d*$/;

export type FollowedEntry = Pick<TaskTranscript, 'task' | 'role'> & TaskTranscript['entries'][number];

export interface FollowOptions {
  /** Only this task or role. It need not have begun. */
  task?: string;
}

/**
 * Gives a run's entries in the order in which they are stored, for as long as it `isLive`.
 * A call that is seen running comes again when it ends.
 */
export async function* followTranscript(
  store: Store,
  run: string,
  { task: name }: FollowOptions,
  isLive: () => boolean,
): AsyncGenerator<FollowedEntry> {
  const { database } = store;
  const tasks = new TaskRows(database, run);
  const { roles } = readPlan(database, requireRun(store, run));
  const isRole = roles.some(({ selector }) => isNamed({ id: '', role: selector }, name));
  if (name !== undefined && !isRole && !TASK_ID.test(name)) throw unknownTask(run, name, tasks.all());

  const cursor = new TranscriptCursor<StoredEntry>(database, run);
  const roleByTask = new Map<string, string>();
  for (;;) {
    // Checked before reading, so that the last entries of an owner that exits are not missed.
    const live = isLive();
    const rows = cursor.next(PAGE_SIZE);
    const entryOf = entryReader(store, run);
    for (const row of rows) {
      const { task } = row;
      const role = memoize(roleByTask, task, () => tasks.get(task)?.role ?? '');
      if (isNamed({ id: task, role }, name)) yield { task, role, ...entryOf(row) };
    }
    if (rows.length === PAGE_SIZE) continue;
    if (!live) break;
    await setTimeout(POLL_MS);
  }
  if (name !== undefined && !isRole && !tasks.get(name)) throw unknownTask(run, name, tasks.all());
}
