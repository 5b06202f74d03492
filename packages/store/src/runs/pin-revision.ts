import type { Database } from '../database/database.ts';

/** Keeps a revision for as long as the run. False if the store does not have it. */
export function pinRevision(database: Database, run: string, digest: string): boolean {
  const pin = database.statement(
    'INSERT OR REPLACE INTO run_revisions SELECT ?, digest FROM revisions WHERE digest = ?',
  );
  return pin.run(run, digest).changes > 0;
}
