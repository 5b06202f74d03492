import type { KnownAgent } from '../known-agent.ts';

export const claude: KnownAgent = {
  title: 'Claude Code',
  npm: { name: '@agentclientprotocol/claude-agent-acp', version: '0.101.0' },
  command: ['claude-agent-acp'],
  node: 22,
  variables: [],
  findLogin: () => Promise.resolve(undefined),
  loginHint: '',
  load: () => Promise.resolve(() => Promise.resolve({})),
};
