import type { KnownAgent } from '../known-agent.ts';

export const opencode: KnownAgent = {
  title: 'opencode',
  npm: { name: 'opencode-ai', version: '1.19.5' },
  command: ['opencode', 'acp'],

  variables: [],
  findLogin: () => Promise.resolve(undefined),
  loginHint: '',
  load: () => Promise.resolve(() => Promise.resolve({})),
};
