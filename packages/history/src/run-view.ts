import type { ResolvedModel } from '@farero/roles';
import type { AttemptOutcome, TaskError } from '@farero/store';
import type {
  Changes,
  Enforcement,
  Failure,
  FindingStatus,
  Limits,
  Passage,
  Plan,
  Reason,
  SavedWork,
  Severity,
  TaskStatus,
  Usage,
  Violation,
} from '@farero/workflows';

export const RUN_STATUSES = [
  'running',
  'waiting',
  'paused',
  'interrupted',
  'completed',
  'failed',
  'cancelled',
] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];

/** A run in a list. Times are ISO 8601. */
export interface RunListing {
  id: string;
  workflow: string;
  status: RunStatus;
  startedAt: string;
  endedAt?: string;
  /** The start of the person's own words. For a run with none, what it is about, such as its pull request. */
  title: string;
  /** What the title leaves out: the run that it follows up or repeats, and its pull request or branch. */
  context?: string;
  labels: Record<string, string>;
  /** The top of the workspace's git work tree, or else its folder. */
  repository: string;
  taskCount: number;
  usage: Usage;
  /** Why it waits for a model, paused, failed or was cancelled. `list` cuts a long message. */
  reason?: Reason;
  /** The outcome that the root last gave `submit_result`. A run can still fail after `success`. */
  verdict?: 'success' | 'failure';
  /** The findings that stand. Absent unless one does, or the team has finished a run that could report them. */
  standing?: { count: number; worst?: Severity };
}

/** All that is known about a run, apart from its journal and transcripts. */
export interface RunView extends RunListing {
  /** The root's final report. */
  report?: string;
  /** What the root gave `submit_result`. */
  result?: unknown;
  /** Oldest first. Always empty unless `plan.findings` is set. */
  findings: FindingView[];
  /** The root's reason for using no member. */
  alone?: string;
  /** The plan's checks, as they last ran. */
  checks: CheckView[];
  plan: Plan;
  /** The plan's limits, unless a resume has changed them. */
  limits: Limits;
  /** If a limit has paused it: higher limits, with which a resume can go on. */
  suggestedLimits?: Partial<Limits>;
  tasks: TaskView[];
  questions: QuestionView[];
  /** The package commands that its tasks prepared, oldest first, without their output. */
  commands: CommandView[];
  unusedRoles: string[];
  /** Files of the workspace that changed during the run. Absent until it ends, or if that is unknown. */
  changes?: Changes;
  /** Work that came back from private clones. `apply` is a shell command to run in the checkout. */
  branches: (SavedWork & { task: string; apply: string; increment?: Increment })[];
  /** Private clones that hold something which is on no branch. */
  unsaved: { task: string; path: string; reason: string }[];
  /** The run that follows this one up. */
  continuedBy?: string;
  /** The runs that `rerun` and `fix` made from this one, oldest first. */
  repeatedBy: string[];
  fixedBy: string[];
  violations: Violation[];
  /** What its sandboxes were refused, each as the entry of `hosts` that would allow it. */
  refusedHosts: string[];
  /** The engine's own account, a line each: who reported on which model, fallbacks, changes, cost. */
  summary: string[];
  /** The path of the run's log file. */
  log: string;
}

export interface TaskView {
  id: string;
  role: string;
  parent?: string;
  maker?: string;
  /** The task whose conversation it goes on with. */
  continues?: string;
  status: TaskStatus;
  prompt: string;
  report?: string;
  error?: TaskError;
  startedAt?: string;
  endedAt?: string;
  attempts: AttemptView[];
}

export interface AttemptView extends ResolvedModel {
  /** The model that the agent said it ran, or null if it did not say. */
  confirmedModel: string | null;
  enforcement: Enforcement;
  outcome: AttemptOutcome;
  error?: Failure;
  usage: Usage;
}

/** A defect that an agent reported with `report_finding`. Agents wrote its `file` and all of its texts. */
export interface FindingView {
  /** `f1`, `f2` and so on. */
  id: string;
  /** Names its place by the file and the line's text, so it stays the same when lines move. */
  fingerprint: string;
  passage: Passage;
  /** From the top of the repository. */
  file: string;
  line: number;
  endLine?: number;
  /** The change deletes the file, so the lines are those of the merge base. */
  deleted?: true;
  /** The most serious that it or a duplicate of it was given. */
  severity: Severity;
  title: string;
  detail: string;
  suggestion?: string;
  status: FindingStatus;
  /** For a duplicate, the finding that it repeats. */
  of?: string;
  /** The root's reason for its verdict. */
  reason?: string;
  /** Who reported it or a duplicate of it. */
  raisedBy: { role: string; model: string }[];
}

export interface CheckView {
  command: string;
  status: 'passed' | 'failed' | 'not-run';
  /** How it failed, as in "exited with 1". */
  ending?: string;
}

export interface CommandView {
  task: string;
  plugin: string;
  command: string;
  args: string[];
  /** `prepared` was never run; `uncertain` lost the process that ran it. */
  status: 'prepared' | 'running' | 'uncertain' | 'completed' | 'failed' | 'cancelled';
  exitCode?: number;
  /** Why it did not complete. */
  reason?: string;
}

export interface QuestionView {
  id: string;
  task: string;
  text: string;
  answer?: string;
  /** Present if it asks for permission to make a tool call. */
  permission?: 'asked' | 'granted' | 'refused';
}

/** A command that applies only what a conversation added after an earlier task or run. */
export interface Increment {
  /** The id of that earlier task or run. */
  after: string;
  apply: string;
}
