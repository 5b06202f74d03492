import type { ChangedFile, InCheckout, RunChanges } from '@farero/history';

/** The part of `Runs` that is about the files which a run changed. Paths are from the top of the checkout. */
export interface WorkRuns {
  /** What the run changed, in the checkout and on its branches. It may still be going. */
  changes(run: string, options?: WorkOptions): Promise<RunChanges>;
  /**
   * Merges the work of the run's private clones into the checkout's files, or puts back what `undo` took. A conflict is a
   * result, not an error. Repeating it finishes one that was cut short.
   */
  apply(run: string, options?: WorkOptions): Promise<Applied>;
  /** Takes back what the run, or `apply`, changed in the checkout. On a conflict it throws, and changes nothing. */
  undo(run: string, options?: UndoOptions): Promise<Undone>;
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
