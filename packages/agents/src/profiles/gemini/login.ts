import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod';
import { AgentError } from '../../agent-error.ts';
import { parseJsonc } from '../parse-jsonc.ts';
import type { Launch } from '../profile.ts';
import { readUserFile } from '../read-user-file.ts';
import { shareFiles } from '../shared-login.ts';

const GOOGLE_LOGIN = 'oauth_creds.json';
const STORED_KEY = 'gemini-credentials.json';

/** All that is taken from the user's settings: how they log in and pay, and what they let be reported. */
const userSettings = z.object({
  security: z.object({ auth: z.looseObject({ selectedType: z.string().optional() }).optional() }).optional(),
  billing: z.unknown().optional(),
  privacy: z.unknown().optional(),
});
export type UserSettings = z.infer<typeof userSettings>;

export function readUserSettings(env: Launch['env']): Promise<UserSettings> {
  return readUserFile(path.join(folderOf(env), 'settings.json'), parseJsonc, userSettings);
}

/** Gemini works this out for a new session, but loads one only if its settings name it. */
export function authTypeOf(settings: UserSettings, env: Launch['env']): string {
  const selected = settings.security?.auth?.selectedType;
  if (selected !== undefined) return selected;
  if (env.GOOGLE_GENAI_USE_GCA === 'true') return 'oauth-personal';
  return env.GOOGLE_GENAI_USE_VERTEXAI === 'true' ? 'vertex-ai' : 'gemini-api-key';
}

export async function findLogin(env: Launch['env']): Promise<string | undefined> {
  const stored = (name: string): string | undefined => [path.join(folderOf(env), name)].find(existsSync);
  switch (authTypeOf(await readUserSettings(env), env)) {
    case 'oauth-personal':
      return stored(GOOGLE_LOGIN);
    case 'gemini-api-key':
    case 'gateway':
      return (await findVariable(env, ['GEMINI_API_KEY'])) ?? stored(STORED_KEY);
    default:
      return findVariable(env, ['GOOGLE_API_KEY', 'GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_CLOUD_PROJECT']);
  }
}

/** With no stored login, Gemini would print a link and take the protocol's first message for the code. */
export async function checkGoogleLogin(env: Launch['env']): Promise<void> {
  const file = path.join(folderOf(env), GOOGLE_LOGIN);
  if (authTypeOf(await readUserSettings(env), env) !== 'oauth-personal') return;
  if (existsSync(file) || env.GOOGLE_APPLICATION_CREDENTIALS) return;
  throw new AgentError({
    kind: 'auth',
    message: `Gemini is set to log in with Google, but ${file} is missing.`,
  });
}

/**
 * Links the user's login into a private home, and returns the files to make readable. None need be writable:
 * Gemini renews an access token by replacing the link, and Google's refresh token stays the same.
 */
export async function shareLogin(env: Launch['env'], home: string): Promise<string[]> {
  const logins = [GOOGLE_LOGIN, STORED_KEY, 'google_accounts.json'];
  return [
    ...(await shareFiles(folderOf(env), path.join(home, '.gemini'), logins)),
    // From here, an untrusting Gemini takes its keys, project and location, and nothing else.
    ...(await shareFiles(path.dirname(envFileOf(env)), home, ['.env'])),
    ...(env.GOOGLE_APPLICATION_CREDENTIALS ? [env.GOOGLE_APPLICATION_CREDENTIALS] : []),
  ];
}

async function findVariable(env: Launch['env'], names: string[]): Promise<string | undefined> {
  const exported = names.find((name) => env[name]);
  const file = envFileOf(env);
  if (exported !== undefined || !existsSync(file)) return exported;
  const saved: NodeJS.Dict<string> = { ...parseEnv(await readFile(file, 'utf8')) };
  return names.some((name) => saved[name]) ? file : undefined;
}

function envFileOf(env: Launch['env']): string {
  const own = path.join(folderOf(env), '.env');
  return existsSync(own) ? own : path.join(folderOf(env), '..', '.env');
}

function folderOf(env: Launch['env']): string {
  return path.join(env.GEMINI_CLI_HOME || (env.HOME ?? homedir()), '.gemini');
}
