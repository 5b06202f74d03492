import type { Diagnostic } from '@farero/base';
import type { Field } from './field.schema.ts';
import type { McpServer } from './mcp/mcp.schema.ts';
import type { TemplateOptions } from './template-options/options.schema.ts';

/**
 * A valid package, with its defaults filled in and its instruction files read. It is plain JSON.
 * Paths are relative to its root and use `/`. Look names up with `own`.
 */
export interface Package {
  name: string;
  version?: string;
  description?: string;
  displayName?: string;
  /** Absent for the portable format. */
  format?: 'claude-code';
  instructions?: string;
  config: Record<string, Field>;
  credentials: Record<string, Credential>;
  commands: Record<string, Command>;
  skills: Record<string, Skill>;
  skillSource?: SkillSource;
  mcpServers: Record<string, McpServer>;
  roles: Record<string, PackageRole>;
  workflows: Record<string, Template>;
  /** The records above hold unavailable components too. Only skipped ones are left out. */
  components: Component[];
}

export interface PackageReport {
  name?: string;
  version?: string;
  /** Present when `package` is. */
  digest?: string;
  diagnostics: Diagnostic[];
  components: Component[];
  /** Present when no diagnostic is an error. */
  package?: Package;
}

export interface Component {
  /** A `feature` is a part of another client's plugin that only that client can run, such as its hooks. */
  kind: 'skill' | 'mcpServer' | 'command' | 'role' | 'workflow' | 'extension' | 'feature';
  name: string;
  /** `skipped`: malformed, and ignored. `unavailable`: well formed, but it cannot be used here. */
  status: 'available' | 'unavailable' | 'skipped';
  reason?: string;
}

export interface PackageRole {
  title?: string;
  description?: string;
  /** Empty when the role declares none. */
  instructions: string;
  readOnly: boolean;
  /** Undefined when not declared: the role may then delegate only as the root. */
  delegation?: boolean;
  concurrent: boolean;
  fanout?: 'per-vendor';
  provider?: string;
  models: ModelChoice[];
  /** `defaultModels` follow `models`, and with neither on offer it runs on a provider's own default. */
  modelsArePreferred?: true;
  requires: { commands: string[]; browser: boolean; independentFrom: string[] };
}

export interface ModelChoice {
  model: string;
  effort?: string;
  fast?: boolean;
}

export interface Template extends TemplateOptions {
  title?: string;
  description?: string;
  /** The first is the root. */
  roles: string[];
  objective?: string;
  /** The objective of a run that is given no text. Unlike `objective`, a text replaces it. */
  defaultObjective?: string;
}

export interface Skill {
  name: string;
  description: string;
  /** The folder that holds its `SKILL.md`. */
  folder: string;
  requires: { commands: string[]; delegation: boolean; browser: boolean };
}

/** Skills that live in a GitHub repository. */
export interface SkillSource {
  repository: string;
  branch?: string;
  root: string;
  skills: string[];
  /** From a path in the package to a path in the repository. */
  references: Record<string, string>;
}

export interface Command {
  description?: string;
  entry: string;
  workspace: 'required' | 'none';
  platforms: ('darwin' | 'linux' | 'win32')[];
  readOnly: boolean;
  /** It needs a desktop browser bridge. */
  browser: boolean;
  inputs: Record<string, Field>;
  argv: (string | { input: string } | { config: string })[];
  /** The credentials that it receives on stdin. */
  credentials: string[];
  limits: { timeoutMs: number; outputBytes: number };
  dataDestinations: string[];
}

export interface Credential {
  description?: string;
  required: boolean;
  maxBytes: number;
}
