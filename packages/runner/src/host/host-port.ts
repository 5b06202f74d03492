import type { Conversation, ConversationOptions, ToolEntry, TranscriptEntry } from '@farero/agents';
import type { Masker } from '@farero/base';
import type { RunResources } from '@farero/planner';
import type { Engine, Text } from '@farero/store';
import type { Caller, Input, Reply } from '@farero/workflows';
import type { Logger } from 'pino';
import type { Clock } from './clock.ts';
import type { DriveOptions } from './drive-options.ts';
import type { LiveRun } from './live-run.ts';

/** What tests replace in order to run a host with no agent process and no real time. */
export interface HostAdapters {
  openConversation: (options: ConversationOptions) => Promise<Conversation>;
  clock: Clock;
}

/** What a host offers to its parts. Each part picks the members that it uses, and none imports `Host`. */
export interface HostPort extends HostAdapters {
  engine: Engine;
  run: LiveRun;
  resources: RunResources;
  options: DriveOptions;
  /** Mask whatever an agent or a program says before it is hashed, stored or shown. */
  masker: Masker;
  log: Logger;
  /** Resolves once the input is decided and `run` shows the result. It never rejects: a failure abandons the run. */
  request(input: Input, texts?: Text[]): Promise<Reply>;
  /** As `request`, for an input whose reply does not matter. Inputs are decided in the order of the calls. */
  dispatch(input: Input, texts?: Text[]): void;
  /** Logs a warning, and shows it if a person is watching. */
  warn(text: string): void;
  /** Masks an entry and adds it to the caller's transcript. */
  transcribe(caller: Caller, entry: TranscriptEntry): void;
  /** Masks a call that is running and shows it, or with `undefined` stops showing it. */
  showCall(caller: Caller, id: string, call: ToolEntry | undefined): void;
  /** Resolves after the next decision that has events, or when `until` aborts. */
  nextChange(until: AbortSignal): Promise<void>;
  /** As `nextChange`, for a task that blocks in mid-turn. The run is told, so that it can stop if all tasks are blocked. */
  blockTask(task: string, until: AbortSignal): Promise<void>;
  /** Gives up the run after a fault of the engine or the store. The run can be resumed. */
  abandon(error: unknown): void;
}
