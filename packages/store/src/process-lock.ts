// A lock is an empty SQLite database in a transaction. Only SQLite may open its file: closing any other handle drops it.
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '@farero/base';
import Sqlite from 'better-sqlite3';
import { explainStoreFailure } from './store-failure.ts';

/** Another process's `isLocked` holds the file for a moment, so a lock waits this long for it. */
const LOCK_TIMEOUT_MS = 250;

/** Keep a reference to it: the lock is released when it is garbage-collected. */
export interface Lock {
  release(): void;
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
