import type { Reply } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readRows } from '../database/queries.ts';

/** What a person can ask of a run from another process. */
export type Request =
  | { type: 'pause' }
  /** `continued` means that a follow-up run is about to replace this one. */
  | { type: 'cancel'; continued?: true }
  | { type: 'send'; text: string }
  | { type: 'answer'; question: string; text: string };

/** Returns the request's number. */
export function insertRequest(database: Database, run: string, request: Request): number {
  const insert = database.statement('INSERT INTO requests (run, request) VALUES (?, ?)');
  return Number(database.write(() => insert.run(run, JSON.stringify(request))).lastInsertRowid);
}

export function readOpenRequests(database: Database, run: string): { number: number; request: Request }[] {
  const sql = 'SELECT number, request FROM requests WHERE run = ? AND reply IS NULL ORDER BY number';
  return readRows(database, ['request'], sql, run);
}

/** Call it in the transaction that appends the request's events, so that it takes effect once. */
export function saveReply(database: Database, number: number, reply: Reply): void {
  database.statement('UPDATE requests SET reply = ? WHERE number = ?').run(JSON.stringify(reply), number);
}

export function readReply(database: Database, number: number): Reply | undefined {
  const sql = 'SELECT reply FROM requests WHERE number = ?';
  return readRows<{ reply?: Reply }>(database, ['reply'], sql, number)[0]?.reply;
}

export function withdrawRequest(database: Database, number: number): void {
  database.statement('DELETE FROM requests WHERE number = ?').run(number);
}
