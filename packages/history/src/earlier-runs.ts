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

/** The runs whose conversation and findings a plan goes on with, the latest first. A fix inherits neither. */
export function earlierRuns(database: Database, plan: Pick<Plan, 'continues' | 'fixes'>): EarlierRun[] {
  if (plan.fixes !== undefined) return [];
  const runs = earlierRunsInClone(database, plan);
  const fix = runs.findIndex((run) => run.plan.fixes !== undefined);
  return fix === -1 ? runs : runs.slice(0, fix + 1);
}

/** The runs whose work is in a plan's shared clone, the latest first. */
export function earlierRunsInClone(database: Database, { continues }: Pick<Plan, 'continues'>): EarlierRun[] {
  const row = continues && readRun(database, continues.run);
  if (row === undefined) return [];
  const { id, status } = row;
  const plan = readPlan(database, row);
  const text = (digest: string): string => readText(database, id, digest);
  return [
    { id, database, plan, tasks: new TaskRows(database, id), text, completed: status === 'completed' },
    ...earlierRunsInClone(database, plan),
  ];
}
