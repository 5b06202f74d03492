/** Where a binding or a model list came from. Earlier levels win. */
export type Level = 'flag' | 'project' | 'user' | 'agent-file' | 'package' | 'default' | 'provider';

/** One model of a role's chain, on the provider that will run it. */
export interface ResolvedModel {
  provider: string;
  /** The id that the provider knows it by. */
  model: string;
  maker: string;
  effort?: string;
  fast?: boolean;
}

export interface SkippedModel {
  model: string;
  reason: string;
}

/** A role with every choice made. It is frozen into the plan, so it holds plain JSON only. */
export interface ResolvedRole {
  /** `package/role`, a local role's name, or an agent file such as `.claude/reviewer`. */
  selector: string;
  title?: string;
  description?: string;
  /** The role's own text, followed by that of the local role bound to it. */
  instructions: string;
  readOnly: boolean;
  /** Whether it may delegate in this run. */
  delegation: boolean;
  concurrent: boolean;
  /** With `per-vendor`, the models of one maker form one chain. */
  fanout?: 'per-vendor';
  /** The path of the agent file that it is read from, or that the role bound to it is. */
  agentFile?: string;
  boundTo?: string;
  boundAt?: Level;
  /** The chain: the first is used, the others are fallbacks. Never empty. */
  models: ResolvedModel[];
  modelsFrom: Level;
  skipped: SkippedModel[];
  /** The roles of this run that it shares no model with, whichever side declared it. */
  independentFrom: string[];
}
