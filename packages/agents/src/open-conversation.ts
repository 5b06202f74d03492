import { SessionLost } from './agent-error.ts';
import type { Conversation, ConversationOptions } from './conversation.ts';
import { launch } from './launch.ts';
import type { AcpConversation } from './session/acp-conversation.ts';

/**
 * Starts the provider's agent and readies a session on the given model. If that fails, with an AgentError
 * or the signal's reason, no process is left.
 */
export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  options.signal.throwIfAborted();
  let conversation: AcpConversation | undefined;
  const { agent, setup } = await launch(
    { ...options, onRelayed: (tokens) => conversation?.countRelayed(tokens) },
    options,
  );
  try {
    // The ACP SDK loads while the agent starts.
    const { AcpConversation } = await import('./session/acp-conversation.ts');
    conversation = new AcpConversation(agent, options, setup);
    await conversation.start();
    return conversation;
  } catch (error) {
    await (conversation?.close() ?? agent.stop());
    // Start again in a new process: the failed load may have killed this one, or left half a session in it.
    if (error instanceof SessionLost) return openConversation({ ...options, resume: undefined });
    throw error;
  }
}
