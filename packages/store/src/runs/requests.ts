import type { Reply } from '@farero/workflows';
import type { Database } from '../database/database.ts';

/** What a person can ask of a run from another process. */
export type Request =
  | { type: 'pause' }
  /** With `continued`, another run is about to take its place. */
  | { type: 'cancel'; continued?: true }
  | { type: 'send'; text: string }
  | { type: 'answer'; question: string; text: string };

/** Returns the request's number. */
export function leaveRequest(database: Database, run: string, request: Request): number {
  const insert = database.statement('INSERT INTO requests (run, request) VALUES (?, ?)');
  return Number(database.write(() => insert.run(run, JSON.stringify(request))).lastInsertRowid);
}

export function readOpenRequests(database: Database, run: string): { number: number; request: Request }[] {
  return database
    .statement<{ number: number; request: string }>(
      'SELECT number, request FROM requests WHERE run = ? AND reply IS NULL ORDER BY number',
    )
    .all(run)
    .map(({ number, request }) => ({ number, request: JSON.parse(request) as Request }));
}

/** Call it in the transaction that appends the request's events, so that it takes effect once. */
export function saveReply(database: Database, number: number, reply: Reply): void {
  database.statement('UPDATE requests SET reply = ? WHERE number = ?').run(JSON.stringify(reply), number);
}

export function readReply(database: Database, number: number): Reply | undefined {
  const row = database
    .statement<{ reply: string }>('SELECT reply FROM requests WHERE number = ? AND reply IS NOT NULL')
    .get(number);
  return row && (JSON.parse(row.reply) as Reply);
}

export function withdrawRequest(database: Database, number: number): void {
  database.statement('DELETE FROM requests WHERE number = ?').run(number);
}
