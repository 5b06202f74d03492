import type { KnownAgent } from '../profile.ts';
import { VARIABLES } from './variables.ts';

export const claude: KnownAgent = {
  title: 'Claude Code',
  npm: { name: '@agentclientprotocol/claude-agent-acp', version: '0.101.0' },
  command: ['claude-agent-acp'],
  node: 22,
  variables: VARIABLES,
  findLogin: async (env) => (await import('./login.ts')).findLogin(env),
  loginHint: 'Run `claude` and log in, or export ANTHROPIC_API_KEY.',
  loadProfile: async () => (await import('./profile.ts')).profile,
};
