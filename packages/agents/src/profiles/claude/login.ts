import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { readKeychain } from '../../keys/keychain.ts';
import type { Renewal } from '../../renewal.ts';
import { tryParseJson } from '../../try-parse-json.ts';
import type { Access } from '../access.ts';
import type { Launch } from '../profile.ts';
import { readUserFile } from '../user-files.ts';
import { createLoginWriter, makeScratchFolder } from '../scratch-files.ts';
import { readUserSettings, type UserSettings } from './user-settings.ts';
import { cloudOf, KEY_VARIABLES } from './variables.ts';

const CREDENTIALS = '.credentials.json';

/** Parsing drops the logins to MCP servers, which are kept in the same place. */
const credentials = z.object({ claudeAiOauth: z.looseObject({ expiresAt: z.number().nullish() }).nullish() });
type Subscription = z.infer<typeof credentials>['claudeAiOauth'];

export async function findLogin(env: Launch['env']): Promise<string | undefined> {
  const user = await readUserSettings(env);
  const file = credentialsFileOf(user);
  const key = findKeySource(user);
  if (key !== undefined) return key;
  if (existsSync(file)) return file;
  if (user.account.primaryApiKey) return 'the stored Console key';
  return process.platform === 'darwin' && user.account.oauthAccount ? 'the keychain' : undefined;
}

/** Adds the key stored by a Console login, which Claude would not find in its private config folder. */
export async function withStoredKey(user: UserSettings): Promise<UserSettings> {
  if (findKeySource(user) !== undefined) return user;
  const key = user.account.primaryApiKey || (await readKeychainEntry(user, ''));
  return key ? { ...user, env: { ...user.env, ANTHROPIC_API_KEY: key } } : user;
}

/** Lets a Claude whose config folder is private use the user's subscription. */
export async function shareLogin(user: UserSettings, launch: Launch): Promise<Access> {
  const env = { CLAUDE_SECURESTORAGE_CONFIG_DIR: storageOf(user) };
  const read = (): Promise<Subscription> => readSubscription(user, launch);
  const isUsed = findKeySource(user) === undefined && Boolean(await read());
  if (!launch.sandboxed) return { env };

  const folder = await makeScratchFolder(launch, 'claude-login');
  const inside = { env: { CLAUDE_SECURESTORAGE_CONFIG_DIR: folder }, readable: [folder] };
  if (!isUsed) return inside;
  const copy = createLoginWriter(path.join(folder, CREDENTIALS));
  const renewal: Renewal = {
    file: credentialsFileOf(user),
    lock: path.join(path.dirname(credentialsFileOf(user)), '.oauth_refresh.lock'),
    async syncCopy() {
      const login = await read();
      // A file that is being written reads as empty.
      if (login) await copy({ claudeAiOauth: { ...login, refreshToken: null } });
      return login?.expiresAt ?? undefined;
    },
    program: user.env.CLAUDE_CODE_EXECUTABLE,
    args: ['--cli', 'auth', 'status'],
    env: (scratch) => ({ ...user.env, ...env, CLAUDE_CONFIG_DIR: scratch }),
  };
  // Claude asks this host about the subscription, whatever its base URL.
  return { ...inside, renewal, usualHosts: ['api.anthropic.com:443'] };
}

/** As in Claude, the keychain comes before the file. */
async function readSubscription(user: UserSettings, { secrets }: Launch): Promise<Subscription> {
  const entry = tryParseJson((await readKeychainEntry(user, '-credentials')) ?? '');
  const { claudeAiOauth: login } =
    credentials.safeParse(entry).data ??
    (await readUserFile(credentialsFileOf(user), JSON.parse, credentials));
  secrets.mask('CLAUDE_ACCESS_TOKEN', login?.accessToken);
  secrets.mask('CLAUDE_REFRESH_TOKEN', login?.refreshToken);
  return login;
}

/** Builds the service and account names as Claude does. */
function readKeychainEntry(user: UserSettings, kind: string): Promise<string | undefined> {
  if (process.platform !== 'darwin') return Promise.resolve(undefined);
  const storage = storageOf(user).normalize('NFC');
  const suffix = storage && `-${createHash('sha256').update(storage).digest('hex').slice(0, 8)}`;
  const name = user.env.USER || userInfo().username;
  const account = /^[\w.-]+$/.test(name) ? name : 'claude-code-user';
  return readKeychain(`Claude Code${kind}${suffix}`, account, user.env);
}

/** The folder that holds the login and names its keychain entry. Empty means the default folder. */
function storageOf({ env }: UserSettings): string {
  return env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR ?? '';
}

/** Names the setting that supplies a key. A cloud counts, since it has its own credentials. */
function findKeySource({ env, connection }: UserSettings): string | undefined {
  const cloud = cloudOf(env);
  if (cloud !== undefined) return `CLAUDE_CODE_USE_${cloud}`;
  return KEY_VARIABLES.find((name) => env[name]) ?? (connection.apiKeyHelper ? 'apiKeyHelper' : undefined);
}

function credentialsFileOf({ env, folder }: UserSettings): string {
  return path.join(env.CLAUDE_SECURESTORAGE_CONFIG_DIR || folder, CREDENTIALS);
}
