import type { Conversation, ConversationOptions } from './conversation.ts';
import { launch } from './launch.ts';
import { SessionLost } from './session/session-lost.ts';

export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  options.signal.throwIfAborted();
  const { agent, setup } = await launch(options, options);
  // Only now, so that the protocol's code loads while the agent is starting.
  const { AcpConversation } = await import('./acp-conversation.ts').catch(async (error: unknown) => {
    await agent.stop();
    throw error;
  });
  const conversation = new AcpConversation(agent, options, setup);
  try {
    options.whileStarting?.();
    await conversation.start();
    return conversation;
  } catch (error) {
    await conversation.close();
    // In a new process, since the attempt to load may have killed this one or left half a session in it.
    if (error instanceof SessionLost) return openConversation({ ...options, resume: undefined });
    throw error;
  }
}
