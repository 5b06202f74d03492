// A start copies the checkout before it stores its run. If it is killed meanwhile, no run owns those copies.
// A folder with no row may also be all that is left of a lost database, so only one that a start has noted is removed.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryPath } from '@farero/base';
import { releaseCommits, removeFolder } from '@farero/sandbox';
import { hasOwner, lockRun, readRun, runFolder, type Home, type Lock, type Store } from '@farero/store';

const NOTE_NAME = /^start-(\w+)$/;

/** Notes the start, and takes the run's lock. `repository` is where the start will keep commits, if it will. */
export function lockNewRun({ home, database }: Store, id: string, repository?: string): Lock | undefined {
  // In a transaction, so that no sweep finds the note before the lock is held.
  return database.write(() => {
    mkdirSync(noteOf(home, id), { recursive: true, mode: 0o700 });
    if (repository !== undefined) writeFileSync(path.join(noteOf(home, id), 'repository'), repository);
    return lockRun(home, id);
  });
}

/** Call it once the run is stored, or its folder is gone. */
export function forgetStart(home: Home, id: string): void {
  rmSync(noteOf(home, id), { recursive: true, force: true });
}

/** Removes the notes of starts that are over, and all that they made if they stored no run. */
export async function sweepStarts(store: Store): Promise<void> {
  const { scratch } = store.home;
  for (const name of existsSync(scratch) ? readdirSync(scratch) : []) {
    const id = NOTE_NAME.exec(name)?.[1];
    // What cannot be removed now waits for the next sweep, and must not stop another run.
    if (id !== undefined) await sweepStart(store, id).catch(() => undefined);
  }
}

async function sweepStart({ home, database }: Store, id: string): Promise<void> {
  const [note, folder] = [noteOf(home, id), runFolder(home, id)];
  if (readRun(database, id) !== undefined) {
    forgetStart(home, id);
    return;
  }
  const isAbandoned = database.write(() => {
    if (hasOwner(home, id) || readRun(database, id) !== undefined) return false;
    // Moved at once, since a repeat of the same operation starts a run with the same id.
    if (existsSync(folder)) renameSync(folder, temporaryPath(path.join(note, 'files-')));
    return true;
  });
  if (!isAbandoned) return;
  const file = path.join(note, 'repository');
  if (existsSync(file)) await releaseCommits(readFileSync(file, 'utf8'), [id]).catch(() => undefined);
  await removeFolder(note);
}

function noteOf(home: Home, id: string): string {
  return path.join(home.scratch, `start-${id}`);
}
