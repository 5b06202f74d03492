import type { KnownAgent } from '../profile.ts';

export const gemini: KnownAgent = {
  title: 'Gemini CLI',
  npm: { name: '@google/gemini-cli', version: '0.72.0' },
  command: ['gemini', '--acp'],
  node: 20,
  variables: [
    ...['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GEMINI_API_KEY_AUTH_MECHANISM'],
    ...['GOOGLE_GENAI_USE_VERTEXAI', 'GOOGLE_GENAI_USE_GCA', 'GOOGLE_GENAI_API_VERSION'],
    ...['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT_ID', 'GOOGLE_CLOUD_LOCATION'],
    ...['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL', 'GEMINI_CLI_CUSTOM_HEADERS', 'GEMINI_CLI_HOME'],
  ],
  findLogin: async (env) => (await import('./login.ts')).findLogin(env),
  loginHint:
    'Export GEMINI_API_KEY, and if Gemini is set to log in with Google, run `gemini` and choose the key with /auth. A Google login works only with a Code Assist Standard or Enterprise licence.',
  loadProfile: async () => (await import('./profile.ts')).profile,
};
