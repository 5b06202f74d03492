import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';

/** The reruns and fixes that were made from a run, oldest first. */
export function readLaterRuns(database: Database, run: string): { repeatedBy: string[]; fixedBy: string[] } {
  const madeBy = (column: string): string[] =>
    readColumn(database, `SELECT id FROM runs WHERE ${column} = ? ORDER BY number`, run);
  return { repeatedBy: madeBy('repeats'), fixedBy: madeBy('fixes') };
}
