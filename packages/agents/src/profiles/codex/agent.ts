import type { KnownAgent } from '../profile.ts';

export const codex: KnownAgent = {
  title: 'Codex',
  npm: { name: '@agentclientprotocol/codex-acp', version: '2.13.0' },
  command: ['codex-acp'],
  node: 20,
  variables: [
    'CODEX_API_KEY',
    'OPENAI_API_KEY',
    'CODEX_HOME',
    'CODEX_PATH',
    'CODEX_CA_CERTIFICATE',
    'OPENAI_ORGANIZATION',
    'OPENAI_PROJECT',
  ],
  findLogin: async (env) => (await import('./login.ts')).findLogin(env),
  loginHint:
    'Run `codex login`, with the login stored in a file and not the keyring, or export OPENAI_API_KEY.',
  loadProfile: async () => (await import('./profile.ts')).profile,
};
