import type { BaseReason } from '@farero/base';
import type { ResolvedRole } from '@farero/roles';
import type { Severity } from './findings.ts';
import type { Limits } from './limits.ts';
import type { PlanPrice } from './price.ts';

export const MAX_LABELS = 32;

/** What the person's settings give to a run's sandboxes. */
export interface Grants {
  readable: string[];
  /** Only for roles that may write. */
  writable: string[];
  hosts: string[];
  passEnv: string[];
}

/**
 * Everything a run was started with. It is stored once, never changes, and holds no secret. Its grants are only a
 * record: each owner of the run applies the grants of its current settings.
 */
export interface Plan extends Partial<Omit<Grants, 'writable'>>, Pick<Grants, 'writable'> {
  /** `package/template`. */
  workflow: string;
  /** The digest of the first of `packages`. Null if every role is local, whatever packages were added. */
  revision: string | null;
  /** The configuration of the package that `revision` names, with defaults filled in. */
  config: PlanConfig;
  /** Every package that a role comes from, then those that `--plugin` added. */
  packages: PlanPackage[];
  template: PlanTemplate;
  objective: string;
  /** A person's own marks, to find and total runs by. Absent if there are none. */
  labels?: Record<string, string>;
  workspace: PlanWorkspace;
  /** Present with `--pr`. Its head is `workspace.commit`. */
  pullRequest?: PullRequest;
  /** Paths from the workspace's top that were too large or unreadable to back up. No writer may change them. */
  unkept?: string[];
  /** The project file that applied: a path, or `COMMIT:PATH` if it was read from a git ref. */
  projectFile?: string;
  /** The commit that the project file was read from, or looked for in. Absent if that was the work tree. */
  projectRef?: string;
  /** If absent, agents get the rules that the workspace has when the run begins. */
  rules?: PlanRules;
  limits: Limits;
  /** By `provider/model`. Tokens are priced at these rates until their agent reports a cost. */
  prices: Record<string, PlanPrice>;
  /** The providers whose agents give no known way to see spending inside a turn. Absent if there are none. */
  unmetered?: string[];
  /** The first is the root. */
  roles: [PlanRole, ...PlanRole[]];
  /** The further grants of each provider's agent, in any role. */
  providers?: Record<string, Pick<Grants, 'hosts' | 'writable'>>;
  /** Hosts that were allowed for this run alone. */
  allowHosts?: string[];
  /** Grants every permission request of a role that may write, at level `copy` too. */
  allowAll: boolean;
  /** What independent roles may not share. */
  independence: 'model' | 'maker';
  /** The whole run works in a private clone of the workspace. */
  worktree: boolean;
  /** A shell command that prepares each private clone of a writer. */
  setup?: string;
  /** Nobody will answer, so agents cannot ask. */
  unattended: boolean;
  /** Agents have `report_finding`, and the root has `settle_finding`. */
  findings?: true;
  /** In a run with findings: the checkout held more than its commit, now or in a run that this one follows up. */
  uncommitted?: true;
  requirements: Requirements;
  /** The run that this one follows up, and the first of that line, whose folder holds what they share. */
  continues?: { run: string; origin: string };
  /** The run whose plan this one was made from, by `runs rerun`. That run may have been pruned since. */
  repeats?: string;
  /** The run whose findings this one fixes. With `continues` it shares that run's clone, but not its conversation. */
  fixes?: string;
  /** Present when the built-in `simulate` agent plays every role. */
  simulate?: { script?: string };
  /** Absent if the run is hosted by a local process. */
  engine?: 'temporal';
  engineVersion: string;
}

/** What must hold before the root's report completes the run. */
export interface Requirements {
  /** Selectors of roles that must have reported. */
  roles: string[];
  /** A member has reported in a run that this one follows up, so none need report again. */
  memberReported?: true;
  /** Selectors of roles that must report on the files as they finally are, leaving no finding of `high` or worse. */
  reviewLast?: string[];
  /** By role, a digest of the files that it last reported on in a run that this one follows up. */
  reviewed?: Record<string, string>;
  /** The run fails if a finding stands that is at least this serious. */
  failOn?: Severity;
  /** Shell commands that must exit 0. */
  checks: string[];
  /** A JSON Schema, if the root must submit a result. */
  resultSchema?: unknown;
}

export type PlanConfig = Record<string, string | number | boolean>;

export interface PlanPackage {
  name: string;
  version?: string;
  revision: string;
  source: string;
  skillSourceCommit?: string;
  config: PlanConfig;
  /** Given to each of the package's roles. */
  instructions?: string;
  /** `--plugin` named it, so every role is told of it. */
  added?: true;
}

export interface PlanTemplate {
  name: string;
  title?: string;
  description?: string;
  roles: string[];
  objective?: string;
  /** The objective of a run that is given no text. */
  defaultObjective?: string;
  /** No run of it starts with an empty change or a missing base. */
  needsChange?: boolean;
}

export interface PlanWorkspace {
  /** The folder that agents start in. */
  path: string;
  /** The top of its git work tree, if it has one. */
  root?: string;
  gitDirs: string[];
  commit?: string;
  /** Present with `--head` or `--pr`: the name of `commit`. Agents get that commit's files, and not the checkout's. */
  head?: string;
  branch?: string;
  base?: string;
  /** Absent in the plans of earlier releases. */
  baseReason?: BaseReason;
  /** Where the change begins. Without it there is nothing to compare with. */
  mergeBase?: string;
  /** Where workers clone it from, and push to. */
  remote?: { name: string; url: string };
}

/** What agents are given of a repository's rules files, such as `AGENTS.md`. Paths are from its top. */
export interface Rules {
  files: RulesFile[];
  /** Files that apply as well, but whose text is not given. `more` means that the list was cut. */
  unread?: { paths: string[]; more?: true };
  /** The rules files of other folders. */
  elsewhere?: { paths: string[]; more?: true };
}

export interface RulesFile {
  folder: string;
  name: string;
  text: string;
  /** `text` is only its beginning. */
  cut?: true;
  /** Patterns of the only files that it applies to. */
  paths?: string[];
  /** Another rules file names it with `@`. */
  imported?: true;
}

/** The rules as they are in a commit that the change does not control. */
export interface PlanRules extends Rules {
  /** Absent if there is no such commit, and so no rules. */
  commit?: string;
}

/** A pull request on GitHub, as it was when the run started. Its author wrote `title` and `body`. */
export interface PullRequest {
  /** Its page, such as `https://github.com/OWNER/NAME/pull/7`. */
  url: string;
  /** `OWNER/NAME` of the repository that it would be merged into. */
  repository: string;
  number: number;
  title: string;
  body: string;
}

/** `os` prevents writes; `copy` diverts and detects them. */
export type Enforcement = 'os' | 'copy';

export interface PlanRole extends ResolvedRole {
  enforcement: Enforcement;
  /** Absent if the run has no MCP server and the role no browser. */
  servers?: PlanServer[];
}

/** An MCP server. Its command or address is in the pinned revision, or for the browser in the user's settings. */
export interface PlanServer {
  /** `package/server`, or `browser`. */
  name: string;
  type: 'stdio' | 'streamable-http' | 'sse';
  /** Why the role does not get it, if it does not. */
  withheld?: string;
}

export function hasWriter({ roles }: Pick<Plan, 'roles'>): boolean {
  return roles.some((role) => !role.readOnly);
}

/** Whether the run's writers work in one private clone, which later runs can go on in. */
export function hasSharedWork(plan: Pick<Plan, 'roles' | 'worktree'>): boolean {
  return plan.worktree && hasWriter(plan);
}

/** Whether the role works in a copy that is watched for changes. Only such a role can have violations. */
export function isWatched({ readOnly, enforcement }: PlanRole): boolean {
  return readOnly && enforcement === 'copy';
}

/** The scheduler looks up the role of every open task in every decision. A plan never changes. */
const rolesBySelector = new WeakMap<Plan, Map<string, PlanRole>>();

export function roleOf(plan: Plan, selector: string): PlanRole {
  let roles = rolesBySelector.get(plan);
  if (roles === undefined) {
    roles = new Map(plan.roles.map((role) => [role.selector, role]));
    rolesBySelector.set(plan, roles);
  }
  const role = roles.get(selector);
  if (role === undefined) throw new Error(`The plan has no role ${selector}.`);
  return role;
}
