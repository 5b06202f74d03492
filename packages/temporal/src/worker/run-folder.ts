import { existsSync } from 'node:fs';
import { mkdir, readdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { isWithin } from '@farero/base';
import { KEPT_CLONES } from '@farero/history';
import { copyBorrowedObjects, realPathOf, removeFolder } from '@farero/sandbox';
import type { TaskRow } from '@farero/store';
import type { Work } from '@farero/workflows';

export type UnsavedByTask = Map<string, Work['unsaved']>;

const LOG = 'run.log';

export const checkoutIn = (folder: string): string => path.join(folder, 'checkout');

/** Whether a task's work names a clone that clearing the folder would delete. */
export function holdsUnsaved(folder: string, { work }: TaskRow): boolean {
  const [top, clone] = [realPathOf(folder), work?.unsaved && realPathOf(work.unsaved.path)];
  return (
    top !== undefined &&
    clone !== undefined &&
    isWithin(top, clone) &&
    !isWithin(path.join(top, KEPT_CLONES), clone)
  );
}

/** Moves clones with unsaved work out of a new lease's way. */
export async function setUnsavedAside(
  folder: string,
  stint: number,
  tasks: TaskRow[],
): Promise<UnsavedByTask> {
  // Objects are copied before any clone moves, since clones borrow from each other.
  for (const task of tasks)
    if (task.work?.unsaved && holdsUnsaved(folder, task))
      await copyBorrowedObjects(task.work.unsaved.path, folder);
  const left: UnsavedByTask = new Map();
  // The latest task comes first, since it took over the clone of those that it continues.
  for (const task of [...tasks].reverse()) {
    const unsaved = task.work?.unsaved;
    if (unsaved === undefined) continue;
    if (holdsUnsaved(folder, task)) {
      await mkdir(path.join(folder, KEPT_CLONES), { recursive: true });
      await rename(unsaved.path, path.join(folder, KEPT_CLONES, `${stint}-${task.id}`));
    }
    // An earlier lease may have moved the clone, and ended before recording that.
    const isMoved = isWithin(realPathOf(folder) ?? folder, unsaved.path) && !existsSync(unsaved.path);
    left.set(task.id, {
      ...unsaved,
      path: (isMoved ? await lastKeptOf(folder, task.id) : undefined) ?? unsaved.path,
    });
  }
  return left;
}

async function lastKeptOf(folder: string, task: string): Promise<string | undefined> {
  const kept = path.join(folder, KEPT_CLONES);
  const names = (existsSync(kept) ? await readdir(kept) : []).filter((name) => name.endsWith(`-${task}`));
  const last = names.sort((one, other) => parseInt(one) - parseInt(other)).at(-1);
  return last && path.join(kept, last);
}

/** Drops everything after a cut lease, whose agents would remember edits that are on no branch. */
export async function clearCutLease(folder: string): Promise<void> {
  if (existsSync(checkoutIn(folder))) await clear(folder, () => false);
}

/** Deletes the clones, which would go stale, and the conversations that had their own clone. */
export function clearLease(folder: string, { hasEnded }: { hasEnded: boolean }): Promise<void> {
  return clear(
    folder,
    (name) => !hasEnded && /^t\d+$/.test(name) && !existsSync(path.join(folder, name, 'worktree')),
  );
}

async function clear(folder: string, keeps: (name: string) => boolean): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name !== LOG && name !== KEPT_CLONES && !keeps(name)) await removeFolder(path.join(folder, name));
  }
}
