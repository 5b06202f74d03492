import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { OfferedModel } from '@farero/roles';
import type { DetailedFailure } from '../agent-error.ts';
import type { ConversationOptions } from '../conversation.ts';
import type { Secrets } from '../keys/secrets.ts';
import type { Renewal } from '../renewal.ts';
import type { Metering } from '../usage/metering.ts';

/** An agent that would wait longer to retry is stopped, so that the engine can fall back to another model. */
export const MAX_RETRY_WAIT_MS = 5000;

/** An agent program that farero has a profile for. Profiles need zod, so they load on first use. */
export interface KnownAgent {
  title: string;
  /** The release that the profile is tested against, and that farero installs. */
  npm: { name: string; version: string };
  /** The program that this package installs, and the arguments that make it speak ACP. */
  command: [string, ...string[]];
  /** The oldest major version of Node that runs it. Absent for a native program. */
  node?: number;
  /** The user's variables that it may see: its keys, endpoints and folders, and none that picks a model. */
  variables: string[];
  /** Names the key or stored login that it would use, without asking any server. */
  findLogin(env: Launch['env']): Promise<string | undefined>;
  /** How to log in, as a sentence. */
  loginHint: string;
  loadProfile(): Promise<Profile>;
}

/** Prepares one process of an agent, and says how it differs from plain ACP. */
export type Profile = (launch: Launch) => Promise<Setup>;

export interface Launch {
  /** The provider's program and its arguments. */
  command: readonly string[];
  cwd: string;
  /** Where the engine can read what the agent finds at `cwd`. */
  filesAt: string;
  pinnedRules?: ConversationOptions['pinnedRules'];
  /** Writable, the conversation's own, and kept for a resume. */
  stateDir: string;
  /** Removed with the process, even if the engine is killed. The agent sees only the parts that `Setup` names. */
  scratchDir: string;
  /** The agent's variables before the profile changes them, including the user's `HOME` and keys. */
  env: Readonly<Record<string, string>>;
  /** Whether it runs at level `os`. */
  sandboxed: boolean;
  /** Absent when the agent is started only to list its models. */
  task?: Pick<ConversationOptions, 'model' | 'readOnly' | 'instructions' | 'tools' | 'relayed'>;
  /** The profile must register each key and token that it reads here. */
  secrets: Secrets;
  /** Registers a step for when the process runs, so that the step does not delay its start. */
  onStarted(step: () => void): void;
  /** Registers a step for when the process has exited, or has failed to start. */
  onExit(step: () => void): void;
  onRelayed?: ConversationOptions['onRelayed'];
}

export interface Setup {
  /** A variable that is undefined here is removed. */
  env?: Record<string, string | undefined>;
  args?: string[];
  /** Added to the confinement. The deepest entry wins. */
  writable?: string[];
  readable?: string[];
  /** Code files that the agent loads. The sandbox exposes each with what it needs to run. */
  programs?: string[];
  /** Entries of `hosts` for the endpoints that the user has configured. */
  hosts?: string[];
  /** The vendor's own hosts. Unlike `hosts`, one that resolves to a private address is refused. */
  usualHosts?: string[];
  renewal?: Renewal;
  /** The `_meta` of the client's capabilities. */
  clientMeta?: Record<string, unknown>;
  /** The `_meta` of `session/new` and `session/load`. */
  sessionMeta?: Record<string, unknown>;
  /** The `cwd` to send in those two requests. */
  sessionCwd?: string;
  /** Set on each new or loaded session. */
  mode?: string;
  /** Set on each new session, so that the agent does not ask a model for a title. */
  title?: string;
  /** What the profile passes to the agent itself, and is therefore not sent over ACP. */
  provides?: { instructions?: boolean; tools?: boolean; effort?: boolean };
  /** Classifies an error that `failureOfError` would get wrong. */
  failureOf?: (error: RequestError) => DetailedFailure | undefined;
  /** Finds a failure in an answer to a prompt that looks like success. */
  failureOfAnswer?: (answer: unknown) => DetailedFailure | undefined;
  /** Reads the agent's own additions to ACP from each notification. A failure ends the conversation at once. */
  onExtension?: (method: string, params: unknown) => DetailedFailure | undefined;
  /** The model that the provider switched to, if a notification reports a switch. */
  switchedModel?: (params: unknown) => string | undefined;
  /** Whether a message is a compaction's summary, which is recorded as a thought. */
  isSummary?: (messageId: string | undefined) => boolean;
  metering?: Metering;
  fixModelList?: (models: OfferedModel[]) => OfferedModel[];
}
