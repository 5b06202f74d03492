import { readPlan, readRun, readText, TaskRows, type Database } from '@farero/store';
import type { Plan } from '@farero/workflows';

/** What prompts and tools read of a run. */
export interface RunRecords {
  readonly id: string;
  readonly database: Database;
  readonly plan: Plan;
  readonly tasks: TaskRows;
  text(digest: string): string;
}

export interface EarlierRun extends RunRecords {
  readonly completed: boolean;
}

/** The runs that a plan follows up, the latest first. */
export function earlierRuns(database: Database, { continues }: Pick<Plan, 'continues'>): EarlierRun[] {
  const row = continues && readRun(database, continues.run);
  if (row === undefined) return [];
  const { id, status } = row;
  const plan = readPlan(database, row);
  const text = (digest: string): string => readText(database, id, digest);
  return [
    { id, database, plan, tasks: new TaskRows(database, id), text, completed: status === 'completed' },
    ...earlierRuns(database, plan),
  ];
}
