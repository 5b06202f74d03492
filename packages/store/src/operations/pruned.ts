// An operation is kept when its run is pruned, so that a repeat does not start the run again.
import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';

const IS_PRUNED = 'receipt_run IS NOT NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = receipt_run)';
const BATCH = 1000;

export function findPrunedRun(database: Database, operation: string): string | undefined {
  return readColumn(
    database,
    `SELECT receipt_run AS run FROM operations WHERE id = ? AND ${IS_PRUNED}`,
    operation,
  )[0];
}

/** The operations that reserved a run and have no receipt, by that run. */
export function readUnfinishedStarts(database: Database): Map<string, string> {
  const rows = database
    .statement<{ run: string; id: string }>(
      'SELECT new_run AS run, id FROM operations WHERE new_run IS NOT NULL AND receipt IS NULL AND receipt_run IS NULL',
    )
    .all();
  return new Map(rows.map(({ run, id }) => [run, id]));
}

/** Records that the operation did create its run. Call it in the transaction that deletes the run. */
export function linkOperationToRun(database: Database, operation: string): void {
  database.statement('UPDATE operations SET receipt_run = new_run WHERE id = ?').run(operation);
}

/** Erases the receipts of pruned runs. It yields after each transaction. */
export function* dropPrunedReceipts(database: Database): Generator<void> {
  const ids = readColumn(database, `SELECT id FROM operations WHERE receipt IS NOT NULL AND ${IS_PRUNED}`);
  const drop = database.statement('UPDATE operations SET receipt = NULL WHERE id = ?');
  for (let at = 0; at < ids.length; at += BATCH) {
    database.write(() => ids.slice(at, at + BATCH).forEach((id) => drop.run(id)));
    yield;
  }
}
