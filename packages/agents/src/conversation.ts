import type { ResolvedModel } from '@farero/roles';
import type { Confinement, ProcessExit, SandboxPolicy } from '@farero/sandbox';
import type { Price, Usage, PlanRules } from '@farero/workflows';
import type { Provider } from './provider.ts';
import type { Independence } from './session/check-independence.ts';
import type { TokenCount } from './usage/token-count.ts';
import type { ToolEntry, TranscriptEntry } from './transcript-entry.ts';

export interface Conversation {
  /** Pass it as `resume` to carry on in another process. */
  session: string;
  /** Whether the agent remembers the conversation named by `resume`. */
  resumed: boolean;
  /** The model that the agent says it runs, or null if it does not say. */
  confirmedModel: string | null;
  prompt(text: string): Promise<Reply>;
  /** Resolves once the agent's whole process tree is gone. Safe to call again. */
  close(): Promise<void>;
}

export interface Reply {
  /** The turn's report: its last message, and the one before if the last is only a sign-off. May be empty. */
  message: string;
  /** Whether the turn stopped in the middle of its work: after a tool call, or a remark and a plan update. */
  unfinished: boolean;
}

/** How an agent's process was started, for the log. It leaves out the environment, which holds keys. */
export interface LaunchReport {
  command: string;
  args: string[];
  cwd: string;
  /** Absent at level `copy`, where the network is open. */
  hosts?: string[];
  exit?: ProcessExit;
}

/** Where and how an agent's process runs. */
export interface LaunchOptions {
  provider: Provider;
  cwd: string;
  /** The engine's variables, such as `FARERO_ROLE`. */
  env?: Record<string, string>;
  /** A folder that belongs to this conversation. It is made writable. */
  stateDir: string;
  /** A folder that is removed when the process exits. */
  scratchDir: string;
  /** The role's policy. `launch` adds what the agent needs. Absent at level `copy`. */
  sandbox?: SandboxPolicy;
  /** Where the engine can read what the agent finds at `cwd`, if that is a copy. */
  filesAt?: string;
  /** Present if the rules are another commit's. The agent must then load no rules file or skill from the workspace. */
  pinnedRules?: PlanRules;
  /** Called just before the process starts, and again when it exits. */
  onLaunch?: (launch: LaunchReport) => void;
  onConfined?: (confinement: Confinement) => void;
  /** Called once the process runs. The engine is idle until the agent answers, so this is the time to prepare for it. */
  onStarted?: () => void;
  /** Gets each secret that the launch finds or makes, before the agent starts, so that it can be masked. */
  onSecret?: (name: string, value: string) => void;
  /** Gets the tokens of each answer that passes the key relay, whichever process of the sandbox asked for it. */
  onRelayed?: (tokens: TokenCount) => void;
  /** Aborting it closes the conversation. What is pending rejects with the signal's reason. */
  signal: AbortSignal;
}

export interface ConversationOptions extends LaunchOptions {
  model: ResolvedModel;
  independence?: Independence;
  /** For an agent's own deny rules. Plain ACP has none: `sandbox` and `onPermission` enforce it. */
  readOnly: boolean;
  instructions: string;
  tools: ToolEndpoint;
  /** Other MCP servers' tools that the engine relays. Like its own, they need no permission. */
  relayed?: readonly RelayedTool[];
  /** The `session` of an earlier conversation. */
  resume?: string;
  /** The usage recorded for that session, which the agent's running totals may still include. */
  resumedUsage?: Usage;
  /** Keeps the session's last token figures for its next process. The agent must not be able to write there. */
  tokensFile?: string;
  /** Without it, tokens get no estimated cost. */
  price?: Price;
  /** Called for each protocol message from the agent. Logs and other noise do not count. */
  onActivity: () => void;
  /** The agent has answered the request for a session. */
  onSessionOpened?: () => void;
  /** The caller's idle timeout. An agent that waits for its own command is pinged within it. */
  idleTimeoutMs?: number;
  onEntry: (entry: TranscriptEntry) => void;
  /** A tool call has begun, or has a new title or input. `call` is undefined once `onEntry` has had its end. */
  onCall?: (id: string, call: ToolEntry | undefined) => void;
  /** Gets the usage since the last call. */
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
  /** Whether the agent also named something that could not be read as a file. */
  mayLackPaths?: boolean;
  input?: unknown;
}
