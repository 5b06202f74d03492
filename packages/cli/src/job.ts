import type { FrontEnd } from '@farero/sdk';
import type { Outcome } from './outcome.ts';
import type { Reporter } from './reporter.ts';

export interface JobContext {
  /** In a command that changes state, this is the API of its operation. */
  farero: FrontEnd;
  reporter: Reporter;
}

/** What a command does, once its arguments are parsed. */
export type Job = (context: JobContext) => Promise<Outcome>;

/** These matter only for a command that is listed in `arguments/operations.ts`. */
export interface JobOptions {
  /** With these flags the command only reads, so it is no operation. */
  changesNothing?: boolean;
  /** Runs before the operation begins. It throws for arguments that must leave no trace, not even a hash. */
  precheck?: (farero: FrontEnd) => Promise<unknown>;
}

/** A command's action calls this with its job, which runs after parsing has ended. */
export type Select = (job: Job, options?: JobOptions) => void;
