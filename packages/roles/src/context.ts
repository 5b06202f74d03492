import type { ModelChoice, PackageRole } from '@farero/manifest';

/** Everything that roles are resolved against. The caller reads it from disk. */
export interface RoleContext {
  /** By selector. */
  packageRoles: ReadonlyMap<string, PackageRole>;
  /** When several offer a model, the earliest runs it. */
  providers: readonly ProviderOffer[];
  user: RoleSettings;
  project: RoleSettings;
  /** Why the role's `requires.commands` or `requires.browser` cannot be met, if so. */
  unmet: (role: PackageRole, selector: string) => string | undefined;
}

export interface ProviderOffer {
  name: string;
  profile?: string;
  models: readonly OfferedModel[];
  /** The `--simulate` agent: it offers whatever is asked for, and meets any `provider` requirement. */
  standsIn?: boolean;
}

export interface OfferedModel {
  id: string;
  /** By default, told from the model's name. */
  maker?: string;
  /** Another name of the same model. */
  sameAs?: string;
  efforts?: readonly string[];
  fast?: boolean;
  /** Listed by the user. `fast` is passed on for the agent to decide, and so is any effort while `efforts` is unknown. */
  unverified?: boolean;
  /** The agent offers no choice of model, so every id listed for it runs the same one. */
  fixed?: boolean;
  /** The agent starts on this model unless it is given another. */
  isDefault?: boolean;
}

/** What one settings file says about roles. */
export interface RoleSettings {
  roles?: Record<string, LocalRole>;
  /** From a package role's selector to a local role's name. */
  bindings?: Record<string, string>;
  /** By selector. */
  models?: Record<string, ModelChoice[]>;
  defaultModels?: ModelChoice[];
  independence?: Independence;
}

/** What independent roles may not share. */
export type Independence = 'model' | 'maker';

export interface LocalRole {
  title?: string;
  description?: string;
  /** The text itself, also where the settings name a file. */
  instructions?: string;
  /** That file, as the settings name it. */
  instructionsFile?: string;
  readOnly?: boolean;
  delegation?: boolean;
  concurrent?: boolean;
  /** Each is `package/role` or a local role's name, which also stands for the roles that it is bound to. */
  requires?: { independentFrom?: string[] };
  models?: ModelChoice[];
  /** Present if the role is read from an agent file. */
  agentFile?: AgentFile;
}

export interface AgentFile {
  path: string;
  /** The models that it prefers. They need not be on offer. */
  models: ModelChoice[];
  /** What it says that has no effect here, such as `hooks`. */
  ignored: string[];
  /** Why it cannot be used, if so. */
  problem?: { message: string; hint: string };
}
