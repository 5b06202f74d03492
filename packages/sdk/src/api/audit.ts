import type { PruneOptions, Pruning, RunDiff, RunVerification, RunView } from '@farero/history';
import type { PlanOptions } from '@farero/planner';
import type { ResumeOptions } from '@farero/runner';

/** The part of `Runs` that is about past runs as a record. */
export interface AuditRuns {
  diff(first: string, second: string): Promise<RunDiff>;
  /** A record that does not hold is a result, not an error. */
  verify(run: string): Promise<RunVerification>;
  /** Starts a new run from this one's pinned plan, in its workspace as that is now. Resolves as `start` does. */
  rerun(run: string, options?: RerunOptions): Promise<RunView>;
  /** Deletes old runs for good. It needs `olderThanMs` or `keep`; with both, a run must meet both. */
  prune(options: PruneOptions): Promise<Pruning>;
}

export type RerunOptions = ResumeOptions & Pick<PlanOptions, 'models'>;
