// Most commands start no agent, so the ACP SDK loads on first use.
import type { OfferedModel } from '@farero/roles';
import type { Conversation, ConversationOptions } from './conversation.ts';
import type { DiscoveryOptions } from './discover-models.ts';

/**
 * Starts the provider's agent and readies a session on the given model. If that fails, with an AgentError
 * or the signal's reason, no process is left.
 */
export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  return (await import('./open-conversation.ts')).openConversation(options);
}

/** Asks an agent which models it offers (only those in the settings, if any). Fails with a FareroError. */
export async function discoverModels(options: DiscoveryOptions): Promise<OfferedModel[]> {
  return (await import('./discover-models.ts')).discoverModels(options);
}
