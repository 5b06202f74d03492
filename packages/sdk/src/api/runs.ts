import type { Posted } from '@farero/github';
import type {
  ChangedFile,
  EventOptions,
  ExportOptions,
  FindingView,
  InCheckout,
  PruneOptions,
  Pruning,
  RunChanges,
  RunDiff,
  RunListing,
  RunQuery,
  RunStats,
  RunVerification,
  RunView,
  StatsQuery,
  TaskTranscript,
} from '@farero/history';
import type { FixPlanOptions, PlanOptions } from '@farero/planner';
import type { DriveOptions, ResumeOptions } from '@farero/runner';
import type { StoredEvent } from '@farero/store';

/**
 * A run is named by its id, a unique prefix, or `last`: the latest run of the working folder's repository.
 * If that has none, a method that only reads takes the latest of all, and any other throws `no-run-here`.
 */
export interface Runs {
  list(query?: RunQuery): Promise<RunListing[]>;
  stats(query?: StatsQuery): Promise<RunStats>;
  show(run: string): Promise<RunView>;
  events(run: string, options?: EventOptions): AsyncIterable<StoredEvent>;
  transcript(run: string, taskOrRole?: string): Promise<TaskTranscript[]>;
  /** As `findings` of `show`, but it throws `findings-off` for a run that had no tools for them. */
  findings(run: string): Promise<FindingView[]>;
  /** Posts an ended run's findings to a pull request on GitHub, as one review. A repeat posts nothing. */
  post(run: string, options?: PostOptions): Promise<Posted>;
  /** The run as one document, in pieces to be joined. */
  export(run: string, options: ExportOptions): AsyncIterable<string>;
  /** Resolves once no process owns the run. */
  wait(run: string, options?: { signal?: AbortSignal }): Promise<RunView>;
  /** Carries on a run that has no owner, as `start` does. One that has ended is returned as it is. */
  resume(run: string, options?: ResumeOptions): Promise<RunView>;
  /** Starts a run that goes on with this one's root conversation, workspace and pinned plan. */
  continue(run: string, text: string, options?: ContinueOptions): Promise<RunView>;
  /**
   * Starts `change-build` on the files that the run reviewed, for these findings (`f2` or `2`) or else all that stand.
   * Resolves as `start` does.
   */
  fix(run: string, findings?: string[], options?: FixOptions): Promise<RunView>;
  /** Hands the answer to the run's owner. If it has none, carries the run on as `resume` does. */
  answer(run: string, question: string, text: string, options?: DriveOptions): Promise<RunView>;
  /** Leaves a message for the root. A run that has no owner gets it when it is resumed. */
  send(run: string, text: string): Promise<RunView>;
  /** Both resolve once the run's agents are gone. */
  pause(run: string): Promise<RunView>;
  cancel(run: string): Promise<RunView>;
  diff(first: string, second: string): Promise<RunDiff>;
  /** A record that does not hold is a result, not an error. */
  verify(run: string): Promise<RunVerification>;
  /** Starts a new run from this one's pinned plan, in its workspace as that is now. Resolves as `start` does. */
  rerun(run: string, options?: RerunOptions): Promise<RunView>;
  /** Deletes old runs for good. It needs `olderThanMs` or `keep`; with both, a run must meet both. */
  prune(options: PruneOptions): Promise<Pruning>;
  /** What the run changed, in the checkout and on its branches. It may still be going. Paths are from the checkout's top. */
  changes(run: string, options?: WorkOptions): Promise<RunChanges>;
  /**
   * Merges the work of the run's private clones into the checkout's files, or puts back what `undo` took. A conflict is a
   * result, not an error. Repeating it finishes one that was cut short.
   */
  apply(run: string, options?: WorkOptions): Promise<Applied>;
  /** Takes back what the run, or `apply`, changed in the checkout. On a conflict it throws, and changes nothing. */
  undo(run: string, options?: UndoOptions): Promise<Undone>;
}

export type ContinueOptions = ResumeOptions & Pick<PlanOptions, 'models'>;
export type RerunOptions = ContinueOptions;
export type FixOptions = FixPlanOptions & DriveOptions;

export interface PostOptions {
  /** Its number or address. By default the run's own, or else the one that GitHub Actions is running for. */
  pr?: number | string;
  signal?: AbortSignal;
}

export interface WorkOptions {
  /** Only the branch of this task. */
  task?: string;
}

export interface UndoOptions {
  /** Asked once, if there is something to take back. Without it, nothing is asked. */
  approve?: (planned: Undone) => Promise<boolean>;
}

export interface Applied extends InCheckout {
  branches: string[];
  /** Empty if all of it was there already. */
  files: ChangedFile[];
  /** Text has markers. Any other file is as you had it. */
  conflicts: string[];
}

export interface Undone extends InCheckout {
  /** `added` is a file that it brings back, and `deleted` one that it takes away. */
  files: ChangedFile[];
  /** HEAD and the index, which only a writer with no sandbox can change. They are `left` if you have changed them since. */
  git: 'unchanged' | 'restored' | 'left';
  /** Changed by the run with no copy kept, such as `node_modules/`. They stay. */
  unkept: string[];
  /** Changed after the run's process died. They stay. `earlier` is a copy from before the run. */
  later: { path: string; earlier?: string }[];
}
