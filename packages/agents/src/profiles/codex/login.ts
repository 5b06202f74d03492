import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Launch } from '../profile.ts';
import { readUserConfig } from './user-config.ts';

/** Codex renews a login by writing this file in place, so a link to it holds. */
export const LOGIN_FILE = 'auth.json';

export async function findLogin(given: Launch['env']): Promise<string | undefined> {
  const { folder, connection, provider, env } = await readUserConfig(given);
  if (provider?.env_key !== undefined) return env[provider.env_key] ? provider.env_key : undefined;
  const { model_provider: name = 'openai' } = connection;
  if (name !== 'openai' && !provider?.requires_openai_auth) return `the model provider ${name}`;
  const file = path.join(folder, LOGIN_FILE);
  return existsSync(file) ? file : keyVariable(env);
}

export function keyVariable(env: Launch['env']): string | undefined {
  return ['CODEX_API_KEY', 'OPENAI_API_KEY'].find((name) => env[name]);
}
