import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '@farero/base';
import Sqlite from 'better-sqlite3';
import type { Home } from '../home.ts';
import { explainStoreFailure } from '../store-failure.ts';
import { sha256 } from './texts.ts';

/** Another process's `isLocked` holds the file for a moment, so a lock waits this long for it. */
const LOCK_TIMEOUT_MS = 250;

/** Keep a reference to it: the lock is released when it is garbage-collected. */
export interface Lock {
  release(): void;
}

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

export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const connection = new Sqlite(file, { readonly: true, timeout: 0 });
  try {
    // A read needs only a shared lock, so two callers do not mistake each other for the owner.
    connection.pragma('schema_version');
    return false;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return true;
    throw error;
  } finally {
    connection.close();
  }
}

/** Only SQLite may open this file: closing any other handle on it would drop the lock. */
function lockFile(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'owner.lock');
}

/** The OS frees the lock when its process dies, so a reused pid cannot pass for the owner. */
export function tryLock(file: string, mode: 'exclusive' | 'shared' = 'exclusive'): Lock | undefined {
  let connection: Sqlite.Database | undefined;
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    connection = new Sqlite(file, { timeout: LOCK_TIMEOUT_MS });
    connection.pragma('journal_mode = MEMORY');
    connection.exec(mode === 'exclusive' ? 'BEGIN EXCLUSIVE' : 'BEGIN; PRAGMA schema_version');
    return { release: () => void connection?.close() };
  } catch (error) {
    connection?.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw explainStoreFailure(file, error);
  }
}
