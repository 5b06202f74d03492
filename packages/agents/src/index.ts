export { AgentError } from './agent-error.ts';
export type { Conversation, ConversationOptions, PermissionRequest } from './conversation.ts';
export { discoverModels, openConversation } from './on-demand.ts';
export type { Provider } from './provider.ts';
export type { TranscriptEntry } from './transcript-entry.ts';
export * from './builtin/index.ts';
