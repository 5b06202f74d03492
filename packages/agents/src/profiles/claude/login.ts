import { existsSync, rmSync } from 'node:fs';
import { link, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Launch, Setup } from '../profile.ts';
import { makeStateFolder } from '../state-files.ts';
import { readUserSettings, type UserSettings } from './user-settings.ts';
import { LOGIN_VARIABLES } from './variables.ts';

const CREDENTIALS = '.credentials.json';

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
export async function shareLogin(user: UserSettings, { stateDir, sandboxed }: Launch): Promise<Setup> {
  const { primaryApiKey } = user.account;
  const env = {
    // This also names the keychain entry on macOS. Empty stands for the usual one.
    CLAUDE_SECURESTORAGE_CONFIG_DIR:
      user.env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? user.env.CLAUDE_CONFIG_DIR ?? '',
    ...(primaryApiKey && keyOf(user) === undefined && { ANTHROPIC_API_KEY: primaryApiKey }),
  };
  if (!sandboxed || process.platform !== 'linux') return { env };

  // Claude renews a login by taking a lock beside the file and renaming a new file over it. The user's folder
  // holds their settings, so it stays read-only, and a symbolic link would just be replaced. A hard link that is
  // a mount point cannot be, and then Claude writes in place.
  const folder = await makeStateFolder(stateDir, 'claude-login');
  const shared = path.join(folder, CREDENTIALS);
  await rm(shared, { recursive: true, force: true });
  try {
    await link(await realpath(credentialsOf(user)), shared);
  } catch {
    // No stored login, or one on another file system. Claude can read that, and without a lock never renews it.
    return { env };
  }
  return {
    env: { ...env, CLAUDE_SECURESTORAGE_CONFIG_DIR: folder },
    writable: [shared],
    cleanUp: () => rmSync(shared, { force: true }),
  };
}

function keyOf({ env, connection }: UserSettings): string | undefined {
  return LOGIN_VARIABLES.find((name) => env[name]) ?? (connection.apiKeyHelper ? 'apiKeyHelper' : undefined);
}

function credentialsOf({ env, folder }: UserSettings): string {
  return path.join(env.CLAUDE_SECURESTORAGE_CONFIG_DIR || folder, CREDENTIALS);
}
