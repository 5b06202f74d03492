export { AgentError } from './agent-error.ts';
export {
  OFFLINE_MODELS,
  offlineProvider,
  replacedProgramError,
  simulateProvider,
} from './builtin/providers.ts';
export { createSampleRepository } from './builtin/sample/create.ts';
export { parseScript } from './builtin/simulate/parse-script.ts';
export type { Conversation, ConversationOptions, LaunchReport, PermissionRequest } from './conversation.ts';
export { discoverModels } from './on-demand.ts';
export { openConversation } from './open-conversation.ts';
export type { KnownAgent } from './profiles/profile.ts';
export { KNOWN_AGENTS } from './profiles/known-agents.ts';
export { ENGINE_TOOLS, FINDINGS_HEADING, MAX_TOOL_WAIT_MS, PAGING } from './engine-tools.ts';
export { environmentOf, knownAgentOf, loginHintOf } from './environment.ts';
export type { Provider } from './provider.ts';
export type { ToolEntry, TranscriptEntry } from './transcript-entry.ts';
