import type {
  EventOptions,
  ExportOptions,
  RunListing,
  RunQuery,
  RunStats,
  RunView,
  StatsQuery,
  TaskTranscript,
} from '@farero/history';
import type { PlanOptions, WorkflowListing } from '@farero/planner';
import type { NewProvider, ProviderListing } from '@farero/providers';
import type { DriveOptions, ResumeOptions } from '@farero/runner';
import type { StoredEvent } from '@farero/store';
import type { Graph, Plan } from '@farero/workflows';
import type { AuditRuns } from './audit.ts';
import type { ContinueOptions, StartOptions } from './options.ts';
import type { Plugins } from './plugins.ts';
import type { Roles } from './roles.ts';
import type { WorkRuns } from './work.ts';

/** Everything that a front end can do. An expected failure is thrown as a `FareroError`. */
export interface Farero {
  plugins: Plugins;
  providers: Providers;
  roles: Roles;
  workflows: Workflows;
  runs: Runs;
  /** Reviews a repository, or else a sample, with the `offline` agent. */
  demo(
    repository: string | undefined,
    options?: DriveOptions & Pick<PlanOptions, 'base' | 'sandbox'>,
  ): Promise<RunView>;
  /** Checks everything that a run needs. It starts each provider, and prompts none. */
  doctor(): Promise<Check[]>;
  close(): void;
}

export interface Providers {
  /** Saves an ACP agent in the user's settings, once it has started and named its models. `browser` is the browser. */
  add(name: string, options?: NewProvider): Promise<ProviderListing>;
  remove(name: string): Promise<void>;
  list(): Promise<ProviderListing[]>;
}

export interface Check {
  name: 'node' | 'git' | 'store' | 'settings' | 'sandbox' | 'providers' | 'program' | 'login' | 'models';
  /** The provider that it concerns, if any. */
  provider?: string;
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  fix?: string;
}

export interface Workflows {
  list(): Promise<WorkflowListing[]>;
  graph(workflow: string, options?: Pick<PlanOptions, 'from'>): Promise<Graph>;
  /** Resolves everything, and starts nothing. */
  plan(workflow: string, options?: PlanOptions): Promise<Plan>;
  /** Resolves when the run has ended, paused or come to wait for a person, and its agents are gone. */
  start(workflow: string, options?: StartOptions): Promise<RunView>;
}

/**
 * A run is named by its id, a unique prefix, or `last`: the latest run of the working folder's repository.
 * If that has none, a method that only reads takes the latest of all, and any other throws `no-run-here`.
 */
export interface Runs extends AuditRuns, WorkRuns {
  list(query?: RunQuery): Promise<RunListing[]>;
  stats(query?: StatsQuery): Promise<RunStats>;
  show(run: string): Promise<RunView>;
  events(run: string, options?: EventOptions): AsyncIterable<StoredEvent>;
  transcript(run: string, taskOrRole?: string): Promise<TaskTranscript[]>;
  /** The run as one document, in pieces to be joined. */
  export(run: string, options: ExportOptions): AsyncIterable<string>;
  /** Resolves once no process owns the run. */
  wait(run: string, options?: { signal?: AbortSignal }): Promise<RunView>;
  /** Carries on a run that has no owner, as `start` does. One that has ended is returned as it is. */
  resume(run: string, options?: ResumeOptions): Promise<RunView>;
  /** Starts a run that goes on with this one's root conversation, workspace and pinned plan. */
  continue(run: string, text: string, options?: ContinueOptions): Promise<RunView>;
  /** Hands the answer to the run's owner. If it has none, carries the run on as `resume` does. */
  answer(run: string, question: string, text: string, options?: DriveOptions): Promise<RunView>;
  /** Leaves a message for the root. A run that has no owner gets it when it is resumed. */
  send(run: string, text: string): Promise<RunView>;
  /** Both resolve once the run's agents are gone. */
  pause(run: string): Promise<RunView>;
  cancel(run: string): Promise<RunView>;
}
