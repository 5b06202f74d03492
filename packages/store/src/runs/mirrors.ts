import type { Plan, RunEvent } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { Journal } from './journal.ts';
import { pinRevision } from './pin-revision.ts';
import { readLastSeq } from './read-journal.ts';
import { saveText, type Text } from './texts.ts';

/** Stores a run that is decided elsewhere. Its first event may be long in coming. */
export function createMirror(
  database: Database,
  run: string,
  plan: Plan,
  { execution, startedAt }: { execution: string; startedAt: number },
): void {
  Journal.create(database, run, plan, '');
  database.statement('UPDATE runs SET started_at = ? WHERE id = ?').run(startedAt, run);
  database.statement('INSERT INTO mirrors VALUES (?, ?)').run(run, execution);
  // This machine need not have them.
  for (const { revision } of plan.packages) pinRevision(database, run, revision);
}

/** Passes over what is stored already. Call it in a transaction. */
export function appendToMirror(database: Database, run: string, events: RunEvent[], texts: Text[]): void {
  for (const text of texts) saveText(database, run, text);
  const last = readLastSeq(database, run);
  Journal.ofMirror(database, run).append({ events: events.filter(({ seq }) => seq > last), texts: [] });
}

export function advanceMirror(database: Database, run: string, execution: string): void {
  database.write(() =>
    database.statement('UPDATE mirrors SET execution = ? WHERE run = ?').run(execution, run),
  );
}

/** The execution to read on from. Undefined if the run is not a mirror. */
export function mirrorStart(database: Database, run: string): string | undefined {
  return database.statement<{ execution: string }>('SELECT execution FROM mirrors WHERE run = ?').get(run)
    ?.execution;
}

export function isMirror(database: Database, run: string): boolean {
  return mirrorStart(database, run) !== undefined;
}

export function readUnendedMirrors(database: Database): string[] {
  return database
    .statement<{ id: string }>(
      `SELECT id FROM runs WHERE status IN ('running', 'waiting', 'paused') AND EXISTS (SELECT 1 FROM mirrors WHERE run = id)`,
    )
    .all()
    .map(({ id }) => id);
}
