import type { Posted } from '@farero/github';
import type { RunView } from '@farero/history';
import type {
  NewRole,
  ObjectiveOptions,
  PlanOptions,
  SavedRoles,
  SaveOptions,
  WorkflowListing,
} from '@farero/planner';
import type { NewProvider, ProviderListing } from '@farero/providers';
import type { RoleDescription } from '@farero/roles';
import type { DriveOptions } from '@farero/runner';
import type { Graph, Plan } from '@farero/workflows';
import type { Plugins } from './plugins.ts';
import type { Runs } from './runs.ts';

export interface FareroOptions {
  /** By default `FARERO_HOME`, else the platform's data folder. */
  home?: string;
  /** The working folder. Relative paths start there. */
  cwd?: string;
  /** Told when a method that names a run reaches one of another folder. */
  onWarning?: (warning: string) => void;
}

/** The published API. An expected failure is thrown as a `FareroError`. */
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
  start(workflow: string, options?: StartOptions): Promise<StartedRun>;
}

export interface StartOptions extends PlanOptions, ObjectiveOptions, DriveOptions {
  /** Does `runs.post` if the run ends, and implies `findings`. If posting fails, the error has the run as `details.run`. */
  post?: boolean;
}

export interface StartedRun extends RunView {
  /** Present with `post`, if the run ended. */
  posted?: Posted;
}

/** A role is named by its selector, or by a bare name that only one role has. A choice that would weaken a package is refused. */
export interface Roles {
  list(): Promise<RoleDescription[]>;
  show(role: string): Promise<RoleDescription>;
  create(name: string, role?: NewRole): Promise<SavedRoles>;
  remove(name: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Takes choices such as `opus:high`, in order of preference. */
  setModels(role: string, models: string[], options?: SaveOptions): Promise<SavedRoles>;
  bind(role: string, localRole: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Drops the role's binding and model list from one file. */
  reset(role: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Saves models from the user's providers for those of a package's roles that need them. */
  setup(packageName: string, options?: SaveOptions): Promise<SavedRoles>;
  /** A run of that one role. */
  run(role: string, options?: StartOptions): Promise<StartedRun>;
}
