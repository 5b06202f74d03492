import { earlierRuns, type EarlierRun, type RunRecords } from '@farero/history';
import { readText, TaskRows, type Database } from '@farero/store';
import { addUsage, NO_USAGE, type Plan, type RunState, type Usage } from '@farero/workflows';

/** A run that is being hosted, as its attempts and tools read it. */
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

  /** What was recorded so far for one of an agent's sessions. The root's session may have begun in an earlier run. */
  sessionUsage(conversation: string, session: string): Usage {
    return [this, ...this.earlier]
      .flatMap(({ tasks }) => tasks.sessionUsage(conversation, session))
      .reduce(addUsage, NO_USAGE);
  }
}
