import type { ResolvedModel } from '@farero/roles';
import type { Confinement, SandboxPolicy } from '@farero/sandbox';
import type { Price, Usage } from '@farero/workflows';
import type { Provider } from './provider.ts';
import type { Independence } from './session/check-independence.ts';
import type { TranscriptEntry } from './transcript-entry.ts';

export interface Conversation {
  /** Pass it as `resume` to carry on in another process. */
  session: string;
  /** Whether the agent remembers the conversation named by `resume`. */
  resumed: boolean;
  /** The model that the agent says it runs, or null if it does not say. */
  confirmedModel: string | null;
  /** Runs one turn. */
  prompt(text: string): Promise<Reply>;
  /** Resolves once the agent's whole process tree is gone. Safe to call again. */
  close(): Promise<void>;
}

export interface Reply {
  /** The turn's report: its last message, and the work that this only signs off. Empty if the agent said nothing. */
  message: string;
  /** Whether the turn stopped in the middle of its work: after a tool call, or a remark and a plan update. */
  unfinished: boolean;
}

/** Where and how an agent's process runs. */
export interface LaunchOptions {
  provider: Provider;
  cwd: string;
  /** The engine's variables, such as `FARERO_ROLE`. */
  env?: Record<string, string>;
  /** A folder that belongs to this conversation. It is made writable. */
  stateDir: string;
  /** The path for a folder that lasts as long as the process. */
  scratchDir: string;
  /** The role's. What the agent itself needs is added. Absent at level `copy`. */
  sandbox?: SandboxPolicy;
  /** Where the engine can read what the agent finds at `cwd`, if that is a copy. */
  filesAt?: string;
  /** Told the confinement of each process that is started. */
  onConfined?: (confinement: Confinement) => void;
  /** Told each secret that the launch finds or makes, before the agent starts, so that it can be masked. */
  onSecret?: (name: string, value: string) => void;
  /** Aborting it closes the conversation. What is pending rejects with the signal's reason. */
  signal: AbortSignal;
}

export interface ConversationOptions extends LaunchOptions {
  model: ResolvedModel;
  /** Present if the role must be independent of another. */
  independence?: Independence;
  /** For an agent's own deny rules. Plain ACP has none: `sandbox` and `onPermission` enforce it. */
  readOnly: boolean;
  instructions: string;
  tools: ToolEndpoint;
  /** The tools of other MCP servers that `tools` offers too. They are granted as the engine's own are. */
  relayed?: readonly RelayedTool[];
  /** Called when there is nothing to do but wait for the agent's first answer. */
  whileStarting?: () => void;
  /** The `session` of an earlier conversation. */
  resume?: string;
  /** What was recorded for that session, which the agent's running totals may still include. */
  resumedUsage?: Usage;
  /** Without it, tokens get no estimated cost. */
  price?: Price;
  /** Called for each protocol message from the agent. Logs and other noise do not count. */
  onActivity: () => void;
  /** The silence that the caller allows. An agent that waits for its own command is pinged within that time. */
  idleTimeoutMs?: number;
  onEntry: (entry: TranscriptEntry) => void;
  /** Each call gives what was used since the one before. */
  onUsage: (usage: Usage) => void;
  /** Not asked about the engine's own tools. */
  onPermission: (request: PermissionRequest, callId: string) => Promise<boolean> | boolean;
}

/** The engine's MCP server, over Streamable HTTP. */
export interface ToolEndpoint {
  url: string;
  token: string;
}

export interface RelayedTool {
  name: string;
  inputSchema: { properties?: object };
}

export interface PermissionRequest {
  /** The tool's own name, which only some agents give. The others put it in the title. */
  tool?: string;
  title: string;
  /** ACP's tool kind, such as `read`, `edit`, `execute` or `other`. */
  kind: string;
  /** The files that the agent says the call touches, as absolute paths. */
  paths: string[];
  input?: unknown;
}
