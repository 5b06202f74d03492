import type { EventOf, FindingPlace, FindingState, FindingWords } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn, readRows } from '../database/queries.ts';

export interface FindingRow extends FindingState {
  id: string;
  role: string;
  model: string;
  place: FindingPlace;
  words: FindingWords;
  reason?: string;
}

const COLUMNS = `'f' || number AS id, role, model, place, severity, status, repeats AS "of",
  (SELECT text FROM texts WHERE run = findings.run AND digest = words) AS words,
  (SELECT text FROM texts WHERE run = findings.run AND digest = reason) AS reason`;

/** A run's findings, oldest first. */
export function readFindings(database: Database, run: string): FindingRow[] {
  const sql = `SELECT ${COLUMNS} FROM findings WHERE run = ? ORDER BY number`;
  return readRows(database, ['place', 'words'], sql, run);
}

/** What is needed to count a run's findings, oldest first. */
export function readFindingStates(database: Database, run: string): FindingState[] {
  const sql = 'SELECT severity, status, repeats AS "of" FROM findings WHERE run = ? ORDER BY number';
  return readRows(database, [], sql, run);
}

/** The findings of a task and of the tasks below it, oldest first. */
export function readFindingsBelow(database: Database, run: string, task: string): FindingRow[] {
  const sql = `WITH RECURSIVE below (task) AS (
      SELECT @task
      UNION ALL SELECT id FROM below CROSS JOIN tasks INDEXED BY children ON run = @run AND parent = below.task)
    SELECT ${COLUMNS} FROM below CROSS JOIN findings INDEXED BY findings_of_task USING (task)
    WHERE run = @run ORDER BY number`;
  return readRows(database, ['place', 'words'], sql, { run, task });
}

/** The id of the finding, if the task has reported just this before. */
export function findSameFinding(
  database: Database,
  run: string,
  report: Pick<EventOf<'finding.reported'>, 'task' | 'words' | 'place' | 'severity'>,
): string | undefined {
  const { task, words, place, severity } = report;
  const sql = `SELECT 'f' || number FROM findings INDEXED BY findings_of_task
    WHERE run = ? AND task = ? AND words = ? AND place = ? AND severity = ?`;
  return readColumn(database, sql, run, task, words.digest, JSON.stringify(place), severity)[0];
}
