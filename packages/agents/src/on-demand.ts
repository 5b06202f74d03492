// Most commands start no agent, so the protocol's code loads with the first one that does.
import type { OfferedModel } from '@farero/roles';
import type { Conversation, ConversationOptions } from './conversation.ts';
import type { DiscoveryOptions } from './discover-models.ts';

/**
 * Starts the provider's agent and readies a session on the given model. If that fails, with an AgentError
 * or the signal's reason, no process is left.
 */
export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  return (await import('./acp-conversation.ts')).openConversation(options);
}

/** Asks an agent which models it offers, without a prompt. Fails with a FareroError or the signal's reason. */
export async function discoverModels(options: DiscoveryOptions): Promise<OfferedModel[]> {
  return (await import('./discover-models.ts')).discoverModels(options);
}
