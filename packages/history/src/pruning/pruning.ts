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
  /** Absent if there is none, and until the runs are deleted. */
  rescued?: RescuedFiles[];
}

/** Your uncommitted or ignored files that a pruned run had deleted or overwritten, as they were before it. */
export interface RescuedFiles {
  id: string;
  folder: string;
  /** From `folder`, as they were from the top of the checkout. */
  files: string[];
}

export interface SkippedRun {
  id: string;
  /** `linked`: it follows up, or is followed up by, a run that stays. */
  code: 'unfinished' | 'unsaved-work' | 'linked';
  message: string;
}
