import path from 'node:path';
import type { Home } from '../home.ts';
import { isLocked, tryLock, type Lock } from '../process-lock.ts';
import { sha256 } from './texts.ts';

export function runFolder(home: Home, run: string): string {
  return path.join(home.runs, run);
}

/** Takes the run's lock, unless it has an owner. */
export function lockRun(home: Home, run: string): Lock | undefined {
  return tryLock(lockFile(home, run));
}

/** Takes the right to start a run for a chat in `repository`, so that each start can count those before it. */
export function lockChatStarts(home: Home, repository: string): Lock | undefined {
  return tryLock(path.join(home.scratch, `chat-${sha256(repository)}.lock`));
}

/**
 * Takes the right to write in the real path `checkout`, unless someone has it there, above it or below it.
 * The locks of the folders above are shared: /a/b and /a/c can be taken at once, and each keeps /a from being taken.
 */
export function lockCheckout(home: Home, checkout: string): Lock | undefined {
  const held: Lock[] = [];
  const release = (): void => held.forEach((lock) => lock.release());
  try {
    for (const folder of foldersDownTo(checkout)) {
      const file = path.join(home.scratch, `checkout-${sha256(folder)}.lock`);
      const lock = tryLock(file, folder === checkout ? 'exclusive' : 'shared');
      if (lock === undefined) {
        release();
        return undefined;
      }
      held.push(lock);
    }
    return { release };
  } catch (error) {
    release();
    throw error;
  }
}

function foldersDownTo(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [...foldersDownTo(parent), folder];
}

export function hasOwner(home: Home, run: string): boolean {
  return isLocked(lockFile(home, run));
}

function lockFile(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'owner.lock');
}
