import type { PlanWorkspace } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';

export interface LinkedRun {
  id: string;
  /** Null until it has ended. */
  endedAt: number | null;
  continues: string | null;
}

/** The runs that are not among the newest `keep`, and that ended, or else started, before a time. Oldest first. */
export function selectOldRuns(database: Database, keep: number, before: number): string[] {
  return readColumn(
    database,
    `SELECT id FROM runs
       WHERE number <= (SELECT number FROM runs ORDER BY number DESC LIMIT 1 OFFSET ?)
         AND coalesce(ended_at, started_at) < ?
       ORDER BY number`,
    keep,
    before,
  );
}

/** A run with the runs that it follows up and those that follow it up, oldest first. Empty if it is not stored. */
export function readFollowUpChain(database: Database, run: string): LinkedRun[] {
  return database
    .statement<LinkedRun>(
      `WITH RECURSIVE line (id, continues) AS (
         SELECT id, continues FROM runs WHERE id = ?
         UNION SELECT runs.id, runs.continues FROM line JOIN runs ON runs.id = line.continues
         UNION SELECT runs.id, runs.continues FROM line JOIN runs ON runs.continues = line.id)
       SELECT runs.id, ended_at AS endedAt, runs.continues FROM line CROSS JOIN runs USING (id) ORDER BY +number`,
    )
    .all(run);
}

/** The private clones that held something unsaved when the last task of their conversation left them. */
export function readUnsavedClones(database: Database, run: string): string[] {
  return database
    .statement<{ path: string | null }>(
      `SELECT work ->> '$.unsaved.path' AS path, max(created_seq) FROM tasks
       WHERE run = ? AND work IS NOT NULL GROUP BY conversation`,
    )
    .all(run)
    .flatMap(({ path }) => path ?? []);
}

/** The workspace whose repository has refs of the run: for work that it saved, or for a commit that it names. */
export function findWorkspaceWithRefs(database: Database, run: string): PlanWorkspace | undefined {
  const sql = `SELECT iif(json_valid(text), text ->> '$.workspace', NULL) AS workspace
    FROM runs JOIN texts ON texts.run = runs.id AND digest = plan
    WHERE id = @run AND (EXISTS (SELECT 1 FROM tasks WHERE run = @run AND work IS NOT NULL)
      OR iif(json_valid(text), text ->> '$.workspace.head', NULL) IS NOT NULL)`;
  return readRows<{ workspace?: PlanWorkspace }>(database, ['workspace'], sql, { run })[0]?.workspace;
}

/** Foreign keys delete the run's rows in other tables. */
export function deleteRun(database: Database, run: string): void {
  database.statement('DELETE FROM runs WHERE id = ?').run(run);
}
