import type { Plan, RunEvent } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, writeOne } from '../database/queries.ts';
import { pinRevision } from '../retention.ts';
import { Journal } from './journal.ts';
import { readLastSeq } from './read-journal.ts';
import { saveText, type Text } from './texts.ts';

/** Stores the local copy of a Temporal run. It has no event until a worker takes the run. */
export function createMirror(
  database: Database,
  run: string,
  plan: Plan,
  { execution, startedAt }: { execution: string; startedAt: number },
): void {
  Journal.create(database, run, plan);
  database.statement('UPDATE runs SET started_at = ? WHERE id = ?').run(startedAt, run);
  database.statement('INSERT INTO mirrors VALUES (?, ?)').run(run, execution);
  // A revision that this machine lacks is skipped.
  for (const { revision } of plan.packages) pinRevision(database, run, revision);
}

/** Skips the events and texts that are stored already. Call it in a transaction. */
export function appendToMirror(database: Database, run: string, events: RunEvent[], texts: Text[]): void {
  for (const text of texts) saveText(database, run, text);
  const last = readLastSeq(database, run);
  Journal.ofMirror(database, run).append({ events: events.filter(({ seq }) => seq > last), texts: [] });
}

export function advanceMirror(database: Database, run: string, execution: string): void {
  writeOne(database, 'UPDATE mirrors SET execution = ? WHERE run = ?', execution, run);
}

/** The Temporal execution at which reading continues. Undefined if the run is not a mirror. */
export function mirrorStart(database: Database, run: string): string | undefined {
  return readColumn(database, 'SELECT execution FROM mirrors WHERE run = ?', run)[0];
}

export function isMirror(database: Database, run: string): boolean {
  return mirrorStart(database, run) !== undefined;
}

export function readUnendedMirrors(database: Database): string[] {
  return readColumn(
    database,
    `SELECT id FROM runs WHERE status IN ('running', 'waiting', 'paused') AND EXISTS (SELECT 1 FROM mirrors WHERE run = id)`,
  );
}
