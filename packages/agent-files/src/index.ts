export { agentNameOf, CLIENT_NAMES, CLIENTS, type Client } from './clients.ts';
export type { AgentDefinition, Read } from './definition.ts';
export { hasInlineShell } from './inline-shell.ts';
export { loadMarkdown, loadReaders } from './load-readers.ts';
export * from './packages.ts';
