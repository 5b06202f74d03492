import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { pickVariables } from '@farero/sandbox';
import * as z from 'zod';
import { AgentError } from '../../agent-error.ts';
import type { Access } from '../access.ts';
import type { Launch } from '../profile.ts';
import { homeOf, parseJsonc, readUserFile } from '../user-files.ts';
import { readStoredKey } from './stored-key.ts';

const GOOGLE_LOGIN = 'oauth_creds.json';
const STORED_KEY = 'gemini-credentials.json';
/** All that Gemini takes from a `.env` file in a folder that it does not trust. */
const SAVED_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'];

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

/** Gemini infers the kind of login for a new session, but loads a session only if the settings name it. */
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

/**
 * Copies the user's Google login into `folder`, where Gemini renews it. Google's refresh token stays the same, so the
 * user's file needs no update. Undefined if Gemini is to use GOOGLE_APPLICATION_CREDENTIALS.
 */
export async function shareGoogleLogin(
  folder: string,
  { env, secrets }: Launch,
): Promise<Access | undefined> {
  const file = path.join(folderOf(env), GOOGLE_LOGIN);
  if (!existsSync(file)) {
    if (env.GOOGLE_APPLICATION_CREDENTIALS) return undefined;
    // Gemini would prompt for a login code, and read the first ACP message as the answer.
    const message = `Gemini is set to log in with Google, but ${file} is missing.`;
    throw new AgentError({ kind: 'auth', message });
  }
  const login = await readUserFile(file, JSON.parse, z.record(z.string(), z.unknown()));
  for (const name of ['access_token', 'refresh_token', 'id_token'])
    secrets.mask(`GOOGLE_${name.toUpperCase()}`, login[name]);
  await writeFile(path.join(folder, GOOGLE_LOGIN), JSON.stringify(login), { mode: 0o600 });
  // Without an account on file, Gemini would ask another host for the user's address, only to display it.
  await writeFile(path.join(folder, 'google_accounts.json'), JSON.stringify({ active: 'user', old: [] }));
  return { usualHosts: ['oauth2.googleapis.com:443'] };
}

export function storedKeyOf(env: Launch['env']): Promise<string | undefined> {
  return readStoredKey(path.join(folderOf(env), STORED_KEY), env);
}

/** Gemini's variables in the user's `.env` file, which may hold any other secret too. */
export async function savedVariables(env: Launch['env']): Promise<Record<string, string>> {
  // Errors are ignored, because `.env` is often the folder of a Python environment.
  const text = await readFile(envFileOf(env), 'utf8').catch(() => '');
  return pickVariables({ ...parseEnv(text.trimStart()) }, SAVED_VARIABLES);
}

async function findVariable(env: Launch['env'], names: string[]): Promise<string | undefined> {
  const saved = await savedVariables(env);
  return names.find((name) => env[name]) ?? (names.some((name) => saved[name]) ? envFileOf(env) : undefined);
}

function envFileOf(env: Launch['env']): string {
  const own = path.join(folderOf(env), '.env');
  return existsSync(own) ? own : path.join(folderOf(env), '..', '.env');
}

function folderOf(env: Launch['env']): string {
  return path.join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');
}
