import type { KnownAgent } from '../known-agent.ts';

export const codex: KnownAgent = {
  title: 'Codex',
  npm: { name: '@agentclientprotocol/codex-acp', version: '2.13.0' },
  command: ['codex-acp'],
  node: 20,
  variables: [],
  findLogin: () => Promise.resolve(undefined),
  loginHint: '',
  load: () => Promise.resolve(() => Promise.resolve({})),
};
