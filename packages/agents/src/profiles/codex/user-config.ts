import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Launch } from '../profile.ts';
import { homeOf, readUserFile } from '../user-files.ts';

const modelProvider = z.looseObject({
  base_url: z.string().optional(),
  experimental_bearer_token: z.string().optional(),
  http_headers: z.record(z.string(), z.string()).optional(),
  query_params: z.record(z.string(), z.string()).optional(),
  auth: z
    .looseObject({
      command: z.string(),
      args: z.array(z.string()).optional(),
      cwd: z.string().optional(),
      refresh_interval_ms: z.number().optional(),
    })
    .optional(),
  aws: z.looseObject({ region: z.string().optional() }).optional(),
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).optional(),
  requires_openai_auth: z.boolean().optional(),
});
export type ModelProvider = z.infer<typeof modelProvider>;

const asGiven = z.unknown().optional();

/** The settings needed to reach a model, and the user's privacy choices. Parsing drops the rest. */
const configFile = z.object({
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), modelProvider).default({}),
  model_catalog_json: z.string().optional(),
  openai_base_url: z.string().optional(),
  chatgpt_base_url: z.string().optional(),
  forced_login_method: asGiven,
  forced_chatgpt_workspace_id: asGiven,
  analytics: asGiven,
  feedback: asGiven,
  web_search: asGiven,
});

export interface UserConfig {
  folder: string;
  connection: Omit<z.infer<typeof configFile>, 'model_providers'>;
  /** The user's definition of the chosen model provider, unless that is one of Codex's own. */
  provider: ModelProvider | undefined;
  /** The given variables, and those that this definition names. */
  env: Record<string, string>;
}

export async function readUserConfig(given: Launch['env']): Promise<UserConfig> {
  const home = homeOf(given);
  const folder = given.CODEX_HOME || path.join(home, '.codex');
  const { model_providers: providers, ...connection } = await readUserFile(
    path.join(folder, 'config.toml'),
    parse,
    configFile,
  );
  connection.model_catalog_json &&= path.resolve(
    folder,
    connection.model_catalog_json.replace(/^~(?=\/)/, () => home),
  );
  const provider = providers[connection.model_provider ?? 'openai'];
  const names = [provider?.env_key, ...Object.values(provider?.env_http_headers ?? {})];
  const named = Object.entries(process.env).filter((entry): entry is [string, string] =>
    names.includes(entry[0]),
  );
  return { folder, connection, provider, env: { ...Object.fromEntries(named), ...given } };
}
