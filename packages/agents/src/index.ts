export { AgentError } from './agent-error.ts';
export type { Conversation, ConversationOptions, PermissionRequest } from './conversation.ts';
export { discoverModels, openConversation } from './on-demand.ts';
export type { KnownAgent } from './profiles/known-agent.ts';
export { KNOWN_AGENTS } from './profiles/known-agents.ts';
export { environmentOf, knownAgentOf } from './environment.ts';
export type { Provider } from './provider.ts';
export type { TranscriptEntry } from './transcript-entry.ts';
export * from './builtin/index.ts';
