import type { KnownAgent } from '../profile.ts';
import { VARIABLES } from './variables.ts';

export const opencode: KnownAgent = {
  title: 'opencode',
  npm: { name: 'opencode-ai', version: '1.19.5' },
  command: ['opencode', 'acp'],
  variables: VARIABLES,
  findLogin: async (env) => (await import('./user-config.ts')).findLogin(env),
  loginHint: "Run `opencode auth login`, export a provider's key, or add a local model to opencode's config.",
  loadProfile: async () => (await import('./profile.ts')).profile,
};
