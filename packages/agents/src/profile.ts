import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { Failure } from '@farero/workflows';
import { failureOfError } from './acp/failure-of-error.ts';
import type { ConversationOptions } from './conversation.ts';

/** Everything that may differ from one agent program to the next. */
export interface Profile {
  /** Variables that configure the agent for one conversation. */
  launchEnv?: (options: ConversationOptions) => Record<string, string>;
  /** The `_meta` of `session/new` and `session/load`. */
  sessionMeta?: (options: ConversationOptions) => Record<string, unknown>;
  /** The ids of config options, for an agent that gives them no category. */
  optionIds: Record<'model' | 'effort' | 'fast', string[]>;
  failureOf: (error: RequestError) => Failure;
}

export const plainAcp: Profile = {
  optionIds: { model: ['model'], effort: ['effort', 'reasoning_effort'], fast: ['fast', 'fast-mode'] },
  failureOf: failureOfError,
};
