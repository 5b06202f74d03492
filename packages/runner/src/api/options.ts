import type { PermissionRequest, TranscriptEntry } from '@farero/agents';
import type { Limits, Plan, RunEvent } from '@farero/workflows';

export type SandboxMode = 'required' | 'auto' | 'off';

export interface PlanOptions {
  /** Fills the objective's placeholder, or else is added after it. */
  text?: string;
  /** Replaces the template's objective. */
  objective?: string;
  /** Marks to find and total runs by. A follow-up inherits them. */
  labels?: Record<string, string>;
  /** A package's source to use a snapshot of, without installing it. */
  from?: string;
  /** Has the built-in `simulate` agent play every role; from a script, if this is the path of one. */
  simulate?: boolean | string;
  /** Choices such as `opus:high`, in order, by bare role name or selector. */
  models?: Record<string, string[]>;
  /** Roles to add to the run, after the template's own. */
  with?: string[];
  /** Makes every role read-only. */
  readOnly?: boolean;
  /** Reads the project file and its instruction files from this git ref, not from the work tree. */
  projectRef?: string;
  /** The git ref to compare with. By default it is detected. */
  base?: string;
  sandbox?: SandboxMode;
  /** More hosts that this run may reach: `HOST`, `*.HOST` or `HOST:PORT`. `*` opens the network. */
  allowHosts?: string[];
  /** At level `copy`, grants every permission request of a role that may write. */
  allowAll?: boolean;
  /** Has the run work in a private clone. Its changes come back as a branch. */
  worktree?: boolean;
  /** A shell command that prepares each private clone of a writer. */
  setup?: string;
  /** Tells agents that nobody will answer, so that the run never waits. */
  unattended?: boolean;
  /** Roles that must report before the run can complete. `all` is every member. */
  requireRoles?: string[];
  /** Shell commands that must exit 0 before the run can complete. */
  checks?: string[];
  /** The path of a JSON Schema. The root must submit a result that fits it. */
  resultSchema?: string;
  limits?: Partial<Limits>;
  /** Where the run is hosted. Only the command line can start one on Temporal. */
  engine?: 'local' | 'temporal';
  onWarning?: (warning: string) => void;
}

/** How the process that owns a run keeps in touch with a person. A callback that throws interrupts the run. */
export interface DriveOptions {
  /** Hands the run to a new background process, and returns once that owns it. It calls none of these callbacks. */
  detach?: boolean;
  /** Makes `limits.maxWaitMs` 6 hours by default, and not 0. So does `detach`. */
  mayWait?: boolean;
  /** Called before any event. */
  onStart?: (run: { id: string; plan: Plan }) => void;
  /** Called for each new event, once it is stored. */
  onEvent?: (event: RunEvent) => void;
  onEntry?: (task: string, entry: TranscriptEntry) => void;
  onWarning?: (warning: string) => void;
  /** Without it, a run that needs an answer stops as `waiting`. `signal` aborts if none is needed any more. */
  ask?: (question: { id: string; role: string; text: string }, signal: AbortSignal) => Promise<string>;
  /** Decides a writer's request at level `copy`. Without it, such a request is rejected and becomes a question. */
  permit?: (request: PermissionRequest & { role: string }, signal: AbortSignal) => Promise<boolean>;
  /** Aborting it pauses the run. A reason such as `'SIGINT'` is recorded as the signal. */
  signal?: AbortSignal;
}

export interface StartOptions extends PlanOptions, DriveOptions {
  /** Asked for the text when the objective is missing or has an unfilled placeholder. */
  askText?: (placeholder: string | undefined) => Promise<string>;
}

export interface ResumeOptions extends DriveOptions, Pick<PlanOptions, 'allowHosts'> {
  /** Replace those of the same name. */
  limits?: Partial<Limits>;
}

export type ContinueOptions = ResumeOptions & Pick<PlanOptions, 'models'>;
