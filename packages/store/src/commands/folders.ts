import { readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Database } from '../database/database.ts';
import type { Home } from '../home.ts';
import { makeFolder } from '../make-folder.ts';
import { isLocked, tryLock } from '../process-lock.ts';
import { explainStoreFailure } from '../store-failure.ts';

const PREFIX = 'command-';
const LOCK = 'owner.lock';

/** The folders that one call of a package command may write to. */
export interface CallFolder {
  privateDir: string;
  /** The working folder of a command that needs no workspace. */
  scratch: string;
  /** Shared by the package's commands. It outlasts the call. */
  cache: string;
  close(): Promise<void>;
}

export function cacheFolder(home: Home, owner: string): string {
  return path.join(home.cache, owner);
}

/** The call counts as alive until its folder is closed or this process dies. */
export function openCallFolder(home: Home, database: Database, owner: string, id: string): CallFolder {
  const folder = path.join(home.scratch, PREFIX + id);
  const privateDir = path.join(folder, 'private');
  const scratch = path.join(folder, 'work');
  const cache = cacheFolder(home, owner);
  // Under the write lock, so that no sweep deletes the folder before it is locked.
  const lock = database.write(() => {
    sweep(home);
    try {
      for (const made of [privateDir, scratch, cache]) makeFolder(made);
    } catch (error) {
      throw explainStoreFailure(home.folder, error);
    }
    return tryLock(path.join(folder, LOCK));
  });

  const close = async (): Promise<void> => {
    await Promise.allSettled([privateDir, scratch].map((made) => rm(made, { recursive: true })));
    lock?.release();
    database.write(() => sweep(home));
  };
  return { privateDir, scratch, cache, close };
}

/** Call it inside `database.write`, so that no sweep removes the lock meanwhile. */
export function isCallAlive(home: Home, id: string): boolean {
  return isLocked(path.join(home.scratch, PREFIX + id, LOCK));
}

/** Removes the call folders that are not locked, such as those of killed processes. */
function sweep(home: Home): void {
  for (const name of readdirSync(home.scratch).filter((entry) => entry.startsWith(PREFIX))) {
    const folder = path.join(home.scratch, name);
    try {
      if (!isLocked(path.join(folder, LOCK))) rmSync(folder, { recursive: true });
    } catch {
      // A command may have left files that cannot be removed. They must not stop the next one.
    }
  }
}
