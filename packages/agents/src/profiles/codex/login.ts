import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Launch, Setup } from '../profile.ts';
import { readUserFile } from '../read-user-file.ts';
import { shareFiles } from '../shared-login.ts';
import { readUserConfig, type UserConfig } from './user-config.ts';

const LOGIN_FILE = 'auth.json';

const loginFile = z.object({ tokens: z.object({ access_token: z.string() }).nullish() });

export interface Login extends Pick<Setup, 'env' | 'renewal'> {
  /** Where Codex is to keep it. */
  store: 'file' | 'ephemeral';
  readable: string[];
}

export async function findLogin(given: Launch['env']): Promise<string | undefined> {
  const { folder, connection, provider, env } = await readUserConfig(given);
  if (provider?.env_key !== undefined) return env[provider.env_key] ? provider.env_key : undefined;
  const { model_provider: name = 'openai' } = connection;
  if (name !== 'openai' && !provider?.requires_openai_auth) return `the model provider ${name}`;
  const file = path.join(folder, LOGIN_FILE);
  return existsSync(file) ? file : keyVariable(env);
}

/** Lets a Codex whose home is `folder` use the user's stored login, or else their key. */
export async function shareLogin(user: UserConfig, folder: string, { sandboxed }: Launch): Promise<Login> {
  const readable = await shareFiles(user.folder, folder, [LOGIN_FILE]);
  const [file] = readable;
  if (file === undefined) {
    const env = keyVariable(user.env) ? { DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}' } : undefined;
    return { store: 'ephemeral', readable, env };
  }
  if (!sandboxed) return { store: 'file', readable };

  // Codex follows the link, and renames a renewed login into the user's folder. That holds their settings, so it is
  // read-only in the sandbox, where Codex would spend the refresh token and lose the new one. So there it gets no
  // address to renew at, and a login that is due is renewed first, by a command that needs one and runs no model.
  const renewal = {
    file,
    expiresAt: () => expiryOf(file),
    args: ['cli', 'debug', 'models'],
    env: () => user.env,
  };
  const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: 'not-in-the-sandbox' };
  return { store: 'file', readable, env, renewal };
}

function keyVariable(env: Launch['env']): string | undefined {
  return ['CODEX_API_KEY', 'OPENAI_API_KEY'].find((name) => env[name]);
}

async function expiryOf(file: string): Promise<number | undefined> {
  const { tokens } = await readUserFile(file, JSON.parse, loginFile);
  if (!tokens) return undefined;
  const [, claims = ''] = tokens.access_token.split('.');
  const [, expiry = 0] = /"exp":\s*(\d+)/.exec(Buffer.from(claims, 'base64url').toString()) ?? [];
  return Number(expiry) * 1000;
}
