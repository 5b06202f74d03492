import { readText, TaskRows, type Database } from '@farero/store';
import type { Plan, RunState } from '@farero/workflows';
import { earlierRuns, type EarlierRun, type RunRecords } from './earlier-runs.ts';

/** What attempts and tools read of the run that they work for. */
export abstract class LiveRun implements RunRecords {
  readonly id: string;
  readonly plan: Plan;
  readonly database: Database;
  readonly tasks: TaskRows;
  /** The runs that it follows up, the latest first. */
  readonly earlier: EarlierRun[];
  abstract readonly state: RunState;

  protected constructor(database: Database, id: string, plan: Plan) {
    this.id = id;
    this.plan = plan;
    this.database = database;
    this.tasks = new TaskRows(database, id);
    this.earlier = earlierRuns(database, plan);
  }

  text(digest: string): string {
    return readText(this.database, this.id, digest);
  }

  /** What an agent has reported so far for one of its sessions. The root's may go back to earlier runs. */
  sessionCost(conversation: string, session: string): number {
    return [this, ...this.earlier].reduce(
      (sum, { tasks }) => sum + tasks.sessionCost(conversation, session),
      0,
    );
  }
}
