import type { KnownAgent } from '../known-agent.ts';

export const gemini: KnownAgent = {
  title: 'Gemini CLI',
  npm: { name: '@google/gemini-cli', version: '0.72.0' },
  command: ['gemini', '--acp'],
  node: 20,
  variables: [],
  findLogin: () => Promise.resolve(undefined),
  loginHint: '',
  load: () => Promise.resolve(() => Promise.resolve({})),
};
