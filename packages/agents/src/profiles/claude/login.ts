import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Renewal } from '../../renewal.ts';
import type { Launch, Setup } from '../profile.ts';
import { readUserFile } from '../read-user-file.ts';
import { readUserSettings, type UserSettings } from './user-settings.ts';
import { LOGIN_VARIABLES } from './variables.ts';

const CREDENTIALS = '.credentials.json';

const credentials = z.object({ claudeAiOauth: z.object({ expiresAt: z.number().nullish() }).nullish() });

export async function findLogin(env: Launch['env']): Promise<string | undefined> {
  const user = await readUserSettings(env);
  const file = credentialsOf(user);
  const key = keyOf(user);
  if (key !== undefined) return key;
  if (existsSync(file)) return file;
  if (user.account.primaryApiKey) return 'the stored Console key';
  return process.platform === 'darwin' && user.account.oauthAccount ? 'the keychain' : undefined;
}

/** Lets a Claude whose config folder is private use the user's login. */
export function shareLogin(user: UserSettings, { sandboxed }: Launch): Setup {
  const { primaryApiKey } = user.account;
  const env = {
    // This also names the keychain entry on macOS. Empty stands for the usual one.
    CLAUDE_SECURESTORAGE_CONFIG_DIR:
      user.env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? user.env.CLAUDE_CONFIG_DIR ?? '',
    ...(primaryApiKey && keyOf(user) === undefined && { ANTHROPIC_API_KEY: primaryApiKey }),
  };
  const file = credentialsOf(user);
  if (!sandboxed || keyOf(user) !== undefined || !existsSync(file)) return { env };

  // Claude renews a login only under a lock beside the file. In the sandbox that folder is read-only, so there it
  // never does, but it sees a file that was renewed outside. The folder, since a renewal replaces the file.
  const renewal: Renewal = {
    file,
    expiresAt: async () =>
      (await readUserFile(file, JSON.parse, credentials)).claudeAiOauth?.expiresAt ?? undefined,
    args: ['--cli', 'auth', 'status'],
    env: (scratch) => ({ ...user.env, ...env, CLAUDE_CONFIG_DIR: scratch }),
  };
  return { env, readable: [path.dirname(file)], renewal };
}

function keyOf({ env, connection }: UserSettings): string | undefined {
  return LOGIN_VARIABLES.find((name) => env[name]) ?? (connection.apiKeyHelper ? 'apiKeyHelper' : undefined);
}

function credentialsOf({ env, folder }: UserSettings): string {
  return path.join(env.CLAUDE_SECURESTORAGE_CONFIG_DIR || folder, CREDENTIALS);
}
