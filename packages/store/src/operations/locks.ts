// Use these only inside `database.write`. Removing a lock file while another process opens it would give two owners.
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Home } from '../home.ts';
import { isLocked, tryLock, type Lock } from '../process-lock.ts';
import { sha256 } from '../runs/texts.ts';

const LOCK_NAME = /^operation-\w+\.lock$/;

/** Takes the operation's lock, unless a living process has it. */
export function lockOperation(home: Home, id: string): Lock | undefined {
  return tryLock(lockFile(home, id));
}

export function isOperationLocked(home: Home, id: string): boolean {
  return isLocked(lockFile(home, id));
}

/** Removes the lock files that no process holds, such as those of killed processes. */
export function sweepOperationLocks(home: Home): void {
  try {
    for (const name of readdirSync(home.scratch).filter((entry) => LOCK_NAME.test(entry))) {
      const file = path.join(home.scratch, name);
      if (!isLocked(file)) rmSync(file, { force: true });
    }
  } catch {
    // A leftover lock file is harmless, so it must not fail the operation.
  }
}

/** The id is hashed, since some file systems ignore case. */
function lockFile(home: Home, id: string): string {
  return path.join(home.scratch, `operation-${sha256(id)}.lock`);
}
