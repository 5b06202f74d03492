import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { BEARER, type ModelEndpoint } from '../../keys/model-endpoint.ts';
import { unset, type Access } from '../access.ts';
import type { Launch } from '../profile.ts';
import { readUserFile } from '../user-files.ts';
import { createLoginWriter, makeScratchFolder } from '../scratch-files.ts';
import { linkStateFile } from '../state-files.ts';
import { readUserConfig, type UserConfig } from './user-config.ts';

const LOGIN_FILE = 'auth.json';
const KEY_VARIABLES = ['CODEX_API_KEY', 'OPENAI_API_KEY'];
const NO_KEYS = unset(KEY_VARIABLES);

const loginFile = z.looseObject({
  auth_mode: z.string().nullish(),
  OPENAI_API_KEY: z.string().nullish(),
  tokens: z.looseObject({ access_token: z.string() }).nullish(),
});
type StoredLogin = z.infer<typeof loginFile>;

export interface Login extends Access {
  /** Codex's `cli_auth_credentials_store`. */
  store: 'file' | 'ephemeral';
  isChatGpt?: boolean;
}

export async function findLogin(given: Launch['env']): Promise<string | undefined> {
  const user = await readUserConfig(given);
  const { connection, provider, env } = user;
  if (provider?.env_key !== undefined) return env[provider.env_key] ? provider.env_key : undefined;
  if (!needsLogin(user)) return `the model provider ${connection.model_provider ?? ''}`;
  const file = path.join(user.folder, LOGIN_FILE);
  return existsSync(file) ? file : KEY_VARIABLES.find((name) => env[name]);
}

/** Lets a Codex whose home is private use the user's stored login, or else their key. */
export async function shareLogin(user: UserConfig, endpoint: ModelEndpoint, launch: Launch): Promise<Login> {
  const file = path.join(user.folder, LOGIN_FILE);
  const link = (target?: string): Promise<void> =>
    linkStateFile(launch.stateDir, `codex/${LOGIN_FILE}`, target);
  await link();
  // Bedrock's key is kept in the login file.
  if (!needsLogin(user) && user.connection.model_provider !== 'amazon-bedrock')
    return { store: 'ephemeral', env: NO_KEYS };
  const withKey = (name: string, key: string | undefined): Login => ({
    store: 'ephemeral',
    env: {
      ...NO_KEYS,
      ...(key && {
        CODEX_API_KEY: endpoint.key(name, key, BEARER),
        DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}',
      }),
    },
  });
  if (!existsSync(file)) {
    const name = (needsLogin(user) && KEY_VARIABLES.find((name) => user.env[name])) || '';
    return withKey(name, user.env[name]);
  }

  const stored = await readLogin(file, launch);
  if (!launch.sandboxed) {
    // Codex follows the link when it renews the login.
    await link(file);
    return { store: 'file', env: NO_KEYS };
  }
  if (stored.OPENAI_API_KEY && (stored.auth_mode ?? 'apikey') === 'apikey' && needsLogin(user))
    return withKey('OPENAI_API_KEY', stored.OPENAI_API_KEY);

  const folder = await makeScratchFolder(launch, 'codex-login');
  await link(path.join(folder, LOGIN_FILE));
  const copy = createLoginWriter(path.join(folder, LOGIN_FILE));
  const syncCopy = async (): Promise<number | undefined> => {
    const login = await readLogin(file, launch);
    const tokens = needsLogin(user) && login.tokens ? { ...login.tokens, refresh_token: '' } : undefined;
    // A file that is being written reads as empty.
    if (Object.keys(login).length > 0) await copy({ ...login, OPENAI_API_KEY: null, tokens });
    return tokens && expiryOf(tokens.access_token);
  };
  return {
    store: 'file',
    isChatGpt: needsLogin(user),
    readable: [folder],
    env: { ...NO_KEYS, CODEX_REFRESH_TOKEN_URL_OVERRIDE: 'not-in-the-sandbox' },
    // `debug models` makes Codex renew its login, and runs no model.
    renewal: {
      file,
      syncCopy,
      program: user.env.CODEX_PATH,
      args: ['cli', 'debug', 'models'],
      env: () => user.env,
    },
  };
}

function needsLogin({ connection, provider }: UserConfig): boolean {
  return (connection.model_provider ?? 'openai') === 'openai' || provider?.requires_openai_auth === true;
}

async function readLogin(file: string, { secrets }: Launch): Promise<StoredLogin> {
  const login = await readUserFile(file, JSON.parse, loginFile);
  secrets.mask('OPENAI_API_KEY', login.OPENAI_API_KEY);
  for (const name of ['access_token', 'refresh_token', 'id_token'])
    secrets.mask(`CODEX_${name.toUpperCase()}`, login.tokens?.[name]);
  return login;
}

function expiryOf(accessToken: string): number {
  const [, claims = ''] = accessToken.split('.');
  const [, expiry = 0] = /"exp":\s*(\d+)/.exec(Buffer.from(claims, 'base64url').toString()) ?? [];
  return Number(expiry) * 1000;
}
