import type { RunDiff, RunVerification, RunView } from '@farero/history';
import type { PlanOptions, ResumeOptions } from './options.ts';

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

export interface PruneOptions {
  /** Only runs that ended longer ago than this. */
  olderThanMs?: number;
  /** Only runs that are not among the newest so many. */
  keep?: number;
  /** Tells what would be deleted, and changes nothing. */
  dryRun?: boolean;
  /** Asked once, if there is a run to delete. Without it, nothing is asked. */
  approve?: (pruning: Pruning) => Promise<boolean>;
  onWarning?: (warning: string) => void;
}

export interface Pruning {
  /** The ids of the runs that were deleted, or would be. */
  pruned: string[];
  /** Runs that are old enough, and stay. */
  skipped: SkippedRun[];
}

export interface SkippedRun {
  id: string;
  /** `linked`: it follows up, or is followed up by, a run that stays. */
  code: 'unfinished' | 'unsaved-work' | 'linked';
  message: string;
}
