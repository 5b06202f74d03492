import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, messageOf } from '@farero/base';
import deepmerge from 'deepmerge';
import * as z from 'zod';
import type { Launch } from '../profile.ts';
import { homeOf, parseJsonc, readUserFile } from '../user-files.ts';
import { providerEntry } from './catalog.ts';
import { KEY_VARIABLES } from './variables.ts';

const USUAL_FOLDERS = { XDG_CONFIG_HOME: '.config', XDG_DATA_HOME: '.local/share', XDG_CACHE_HOME: '.cache' };
/** opencode's own hosted service. */
const ZEN = 'opencode';
const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

const names = z.array(z.string()).optional();
const text = z.string().optional();
const headers = z.record(z.string(), z.string()).optional();

const providerConfig = z.looseObject({
  ...providerEntry.shape,
  options: z
    .looseObject({
      apiKey: text,
      baseURL: text,
      endpoint: text,
      region: text,
      location: text,
      resourceName: text,
      headers,
    })
    .optional(),
  models: z
    .record(
      z.string(),
      z.looseObject({ id: text, provider: z.looseObject({ api: text, npm: text }).optional(), headers }),
    )
    .optional(),
});
export type ProviderConfig = z.infer<typeof providerConfig>;

/** All that is taken from the user's config: where the models are. */
const userConfig = z.object({
  provider: z.record(z.string(), providerConfig).optional(),
  enabled_providers: names,
  disabled_providers: names,
});
export type UserConfig = z.infer<typeof userConfig>;

export const logins = z.record(
  z.string(),
  z.looseObject({
    type: text,
    key: text,
    enterpriseUrl: text,
    metadata: z.record(z.string(), z.string()).optional(),
  }),
);
export type Logins = z.infer<typeof logins>;

export async function readUserConfig(env: Launch['env']): Promise<UserConfig> {
  let providers: UserConfig = {};
  for (const file of configFiles(env)) {
    const layer = await readUserFile(file, parseJsonc, userConfig);
    // A `{file:}` path is relative to the config file that holds it.
    const anchor = (_: string, name: string): string => {
      const target = name.startsWith('~/')
        ? path.join(homeOf(env), name.slice(2))
        : path.resolve(file, '..', name);
      return `{file:${target}}`;
    };
    const anchored: unknown = JSON.parse(JSON.stringify(layer), (_, value: unknown) =>
      typeof value === 'string' ? value.replace(/\{file:([^}]+)\}/g, anchor) : value,
    );
    providers = deepmerge(providers, userConfig.parse(anchored), {
      arrayMerge: (_, later: unknown[]) => later,
    });
  }
  if (!(await usesZen(env, providers))) {
    providers.disabled_providers = [...(providers.disabled_providers ?? []), ZEN];
  }
  return providers;
}

/** Replaces each `{env:NAME}` and `{file:PATH}` as opencode would, so that the agent needs neither. */
export async function expandReferences(config: ProviderConfig, env: Launch['env']): Promise<ProviderConfig> {
  const escape = (value: string): string => JSON.stringify(value).slice(1, -1);
  let json = JSON.stringify(config).replace(/\{env:([^}]+)\}/g, (_, name: string) => escape(env[name] ?? ''));
  for (const [reference, name = ''] of json.matchAll(/\{file:([^}]+)\}/g)) {
    const content = await readFile(JSON.parse(`"${name}"`) as string, 'utf8').catch((cause: unknown) => {
      const message = `opencode's config names a file that cannot be read: ${messageOf(cause)}`;
      throw new FareroError('invalid', 'agent-settings', message, { hint: `Correct ${reference}.`, cause });
    });
    json = json.replace(reference, () => escape(content.trim()));
  }
  return providerConfig.parse(JSON.parse(json));
}

export function readLogins(env: Launch['env']): Promise<Logins> {
  return readUserFile(loginFile(env), parseJsonc, logins);
}

export async function findLogin(env: Launch['env']): Promise<string | undefined> {
  if (Object.keys(await readLogins(env)).length > 0) return loginFile(env);
  const providers = await readUserConfig(env);
  const [configured] = Object.keys(providers.provider ?? {});
  return (
    KEY_VARIABLES.find((name) => env[name]) ?? (configured && `provider ${configured} in opencode's config`)
  );
}

export function userFolder(env: Launch['env'], variable: keyof typeof USUAL_FOLDERS): string {
  return env[variable] || path.join(homeOf(env), USUAL_FOLDERS[variable]);
}

/** Zen's free models need no login, and a plan must not pick a service that the user never chose. */
async function usesZen(
  env: Launch['env'],
  { provider = {}, enabled_providers = [] }: UserConfig,
): Promise<boolean> {
  const stored = await readLogins(env);
  return Boolean(env.OPENCODE_API_KEY) || ZEN in stored || ZEN in provider || enabled_providers.includes(ZEN);
}

export function loginFile(env: Launch['env']): string {
  return path.join(userFolder(env, 'XDG_DATA_HOME'), 'opencode', 'auth.json');
}

/** In the order in which opencode reads them. */
function configFiles(env: Launch['env']): string[] {
  const usual = path.join(userFolder(env, 'XDG_CONFIG_HOME'), 'opencode');
  const inFolder = (folder?: string): string[] =>
    folder ? CONFIG_NAMES.map((name) => path.join(folder, name)) : [];
  return [
    path.join(usual, 'config.json'),
    ...inFolder(usual),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...inFolder(path.join(homeOf(env), '.opencode')),
    ...inFolder(env.OPENCODE_CONFIG_DIR),
  ];
}
