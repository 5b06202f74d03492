import { homedir } from 'node:os';
import path from 'node:path';
import deepmerge from 'deepmerge';
import * as z from 'zod';
import { parseJsonc } from '../parse-jsonc.ts';
import type { Launch } from '../profile.ts';
import { readUserFile } from '../read-user-file.ts';
import { KEY_VARIABLES } from './variables.ts';

const USUAL_FOLDERS = { XDG_CONFIG_HOME: '.config', XDG_DATA_HOME: '.local/share', XDG_CACHE_HOME: '.cache' };
/** opencode's own hosted service. */
const ZEN = 'opencode';
const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

const names = z.array(z.string()).optional();
const table = z.record(z.string(), z.unknown());
/** All that is taken from the user's config: where the models are. */
const providerConfig = z.object({
  provider: z.record(z.string(), z.looseObject({ npm: z.string().optional() })).optional(),
  enabled_providers: names,
  disabled_providers: names,
});

export interface UserConfig {
  providers: z.infer<typeof providerConfig>;
  /** The files that it names with `{file:}`. */
  references: string[];
}

export async function readUserConfig(env: Launch['env']): Promise<UserConfig> {
  const references: string[] = [];
  let providers: UserConfig['providers'] = {};
  for (const file of configFiles(env)) {
    const layer = await readUserFile(file, parseJsonc, providerConfig);
    // A relative reference would lead elsewhere from the private folder.
    const anchor = (_: string, name: string): string => {
      const target = name.startsWith('~/')
        ? path.join(homeOf(env), name.slice(2))
        : path.resolve(file, '..', name);
      references.push(target);
      return `{file:${target}}`;
    };
    const anchored: unknown = JSON.parse(JSON.stringify(layer), (_, value: unknown) =>
      typeof value === 'string' ? value.replace(/\{file:([^}]+)\}/g, anchor) : value,
    );
    providers = deepmerge(providers, providerConfig.parse(anchored), {
      arrayMerge: (_, later: unknown[]) => later,
    });
  }
  if (!(await usesZen(env, providers))) {
    providers.disabled_providers = [...(providers.disabled_providers ?? []), ZEN];
  }
  return { providers, references };
}

export async function findLogin(env: Launch['env']): Promise<string | undefined> {
  const stored = loginFile(env);
  if (Object.keys(await readUserFile(stored, parseJsonc, table)).length > 0) return stored;
  const { providers } = await readUserConfig(env);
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
  { provider = {}, enabled_providers = [] }: UserConfig['providers'],
): Promise<boolean> {
  const logins = await readUserFile(loginFile(env), parseJsonc, table);
  return Boolean(env.OPENCODE_API_KEY) || ZEN in logins || ZEN in provider || enabled_providers.includes(ZEN);
}

function loginFile(env: Launch['env']): string {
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

function homeOf(env: Launch['env']): string {
  return env.HOME ?? homedir();
}
