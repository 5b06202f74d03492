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

/** Moves the clones with unsaved work out of a new stint's way. Gives what each task has left unsaved, on any worker. */
export async function setUnsavedAside(
  folder: string,
  stint: number,
  tasks: TaskRow[],
): Promise<UnsavedByTask> {
  // All before any is moved, since one may borrow from another.
  for (const task of tasks)
    if (task.work?.unsaved && holdsUnsaved(folder, task))
      await copyBorrowedObjects(task.work.unsaved.path, folder);
  const left: UnsavedByTask = new Map();
  // The latest first, since it speaks for the tasks that it continues.
  for (const task of [...tasks].reverse()) {
    const unsaved = task.work?.unsaved;
    if (unsaved === undefined) continue;
    if (holdsUnsaved(folder, task)) {
      await mkdir(path.join(folder, KEPT_CLONES), { recursive: true });
      await rename(unsaved.path, path.join(folder, KEPT_CLONES, `${stint}-${task.id}`));
    }
    // A stint that has moved the clone may have been cut short before it recorded that.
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

/** After a stint that was cut short, its agents would remember edits that are on no branch. */
export async function clearCutLease(folder: string): Promise<void> {
  if (existsSync(checkoutIn(folder))) await clear(folder, () => false);
}

/** Deletes the clones, which would be behind the branch next time. A conversation is kept unless it had its own. */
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
