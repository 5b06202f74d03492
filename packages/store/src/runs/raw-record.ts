// For verification. Nothing here parses what it reads, since any of it may have been edited.
import { createHash } from 'node:crypto';
import type { Database } from '../database/database.ts';
import { hashEvent } from './journal.ts';

/** How the driver stores half of a surrogate pair, which was hashed as a replacement character. */
const LONE_SURROGATE = /\xed[\xa0-\xbf][\x80-\xbf]/g;

export interface RawEvent {
  seq: number;
  version: number;
  type: string;
  body: string;
  hash: string;
}

export interface RawRun {
  /** The digest of a text. */
  plan: string;
  status: string;
  /** The last event that a task, a question or the checkpoint refers to. */
  lastReferred: number;
}

export function readRawRun(database: Database, run: string): RawRun | undefined {
  return database
    .statement<RawRun>(
      `SELECT plan, status, max(
         (SELECT coalesce(max(coalesce(ended_seq, created_seq)), 0) FROM tasks WHERE run = @run),
         (SELECT coalesce(max(seq), 0) FROM questions WHERE run = @run),
         (SELECT coalesce(max(iif(json_valid(state), CAST(state ->> 'seq' AS INTEGER), 0)), 0)
          FROM checkpoints WHERE run = @run)) AS lastReferred
       FROM runs WHERE id = @run`,
    )
    .get({ run });
}

export function iterateRawEvents(database: Database, run: string): Iterable<RawEvent> {
  return database
    .statement<RawEvent>('SELECT seq, version, type, body, hash FROM events WHERE run = ? ORDER BY seq')
    .iterate(run);
}

/** Whether the event has the hash that follows from `before`: that of the event before it, or the plan's digest. */
export function hasValidHash(before: string, { version, body, hash }: RawEvent): boolean {
  return hash === hashEvent(before, version, body);
}

/** Checks each text of a run against its digest, with only one in memory at a time. */
export function* checkTexts(database: Database, run: string): Generator<{ digest: string; intact: boolean }> {
  const rows = database
    .statement<{ digest: string; bytes: Buffer }>(
      'SELECT digest, CAST(text AS BLOB) AS bytes FROM texts WHERE run = ?',
    )
    .iterate(run);
  for (const { digest, bytes } of rows) {
    const hashed = bytes.toString('latin1').replace(LONE_SURROGATE, '\xef\xbf\xbd');
    yield { digest, intact: createHash('sha256').update(hashed, 'latin1').digest('hex') === digest };
  }
}
