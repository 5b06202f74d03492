import type { SandboxMode } from '@farero/store';
import type { Limits, Severity } from '@farero/workflows';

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
  /** Installed packages whose skills, commands and MCP servers are added to the run. */
  plugins?: string[];
  /** Makes every role read-only. */
  readOnly?: boolean;
  /** Reads the project file and its instruction files from this git ref, not from the work tree. */
  projectRef?: string;
  /** The git ref of a commit to work on, in place of the checkout's files. A run that writes gets `worktree`. */
  head?: string;
  /** A pull request on GitHub, by its number or address. Its head is `head`, and its base is `base` and `projectRef`. */
  pr?: string | number;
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
  /** Offers the tools for findings, also if the template does not. */
  findings?: boolean;
  /** Fails the run, with the code `findings`, if one stands that is at least this serious. It implies `findings`. */
  failOn?: Severity;
  /** The path of a JSON Schema. The root must submit a result that fits it. */
  resultSchema?: string;
  limits?: Partial<Limits>;
  /** Where the run is hosted. Only the command line can start one on Temporal. */
  engine?: 'local' | 'temporal';
  onWarning?: (warning: string) => void;
}
