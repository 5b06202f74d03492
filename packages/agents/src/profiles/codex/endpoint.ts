import { hostOfUrl } from '@farero/base';
import { BEARER, ModelEndpoint } from '../../keys/model-endpoint.ts';
import { joinAccess, type Access } from '../access.ts';
import { awsHosts, awsRegion } from '../aws.ts';
import type { Launch } from '../profile.ts';
import { homeOf } from '../user-files.ts';
import { shareLogin } from './login.ts';
import type { ModelProvider, UserConfig } from './user-config.ts';

const CHATGPT = 'https://chatgpt.com/backend-api';
const LOCAL_SERVERS = new Map([
  ['ollama', 'http://localhost:11434/v1'],
  ['lmstudio', 'http://localhost:1234/v1'],
]);
const COMMAND_LIFETIME_MS = 5 * 60_000;

/** Points Codex at its model. `connection` is for its config file. */
export async function configureEndpoint(
  user: UserConfig,
  launch: Launch,
): Promise<{ access: Access; connection: object }> {
  const { env, connection } = user;
  const name = connection.model_provider ?? 'openai';
  const isBedrock = name === 'amazon-bedrock';
  const endpoint = new ModelEndpoint(launch, { isSigned: isBedrock });
  const { store, isChatGpt, ...login } = await shareLogin(user, endpoint, launch);
  const { provider, keys } = withStandIns(user, endpoint, launch);

  const region = provider?.aws?.region ?? awsRegion(env);
  const openAi = isChatGpt ? `${CHATGPT}/codex` : 'https://api.openai.com/v1';
  const route = await endpoint.open({
    setting: name === 'openai' ? 'openai_base_url' : `model_providers.${name}.base_url`,
    configured:
      name === 'openai' ? connection.openai_base_url : (provider?.base_url ?? LOCAL_SERVERS.get(name)),
    usual: isBedrock ? `https://bedrock-mantle.${region}.api.aws/openai/v1` : openAi,
    env,
  });
  const baseUrl = route.relayUrl ?? provider?.base_url;
  return {
    access: joinAccess(login, route, isChatGpt ? accountHosts(user) : {}, {
      env: keys,
      readable: [connection.model_catalog_json ?? [], env.CODEX_CA_CERTIFICATE ?? []].flat(),
      usualHosts: isBedrock ? awsHosts(region) : [],
    }),
    connection: {
      ...connection,
      cli_auth_credentials_store: store,
      openai_base_url: name === 'openai' ? (route.relayUrl ?? connection.openai_base_url) : undefined,
      model_providers: provider && { [name]: { ...provider, base_url: baseUrl, ...shortRetries(provider) } },
    },
  };
}

/** The user's definition of a model provider, and the variables that it names, with stand-ins for their secrets. */
function withStandIns(
  { provider, env }: UserConfig,
  endpoint: ModelEndpoint,
  { sandboxed }: Launch,
): { provider?: ModelProvider; keys: Record<string, string> } {
  const keys: Record<string, string> = {};
  if (provider === undefined) return { keys };
  const { env_key: variable, experimental_bearer_token: token, auth } = provider;
  const given = { ...provider };
  if (variable && env[variable]) keys[variable] = endpoint.key(variable, env[variable], BEARER);
  if (token) given.experimental_bearer_token = endpoint.key('experimental_bearer_token', token, BEARER);
  if (auth && sandboxed) {
    const { command, args = [], cwd = homeOf(env) } = auth;
    const lifetimeMs = auth.refresh_interval_ms || COMMAND_LIFETIME_MS;
    const keyCommand = { name: 'auth.command', command, args, cwd, env, lifetimeMs };
    given.auth = undefined;
    given.experimental_bearer_token = endpoint.keyCommand(keyCommand, BEARER);
  }

  // Each header gets its own stand-in, even where one variable fills several.
  const fromVariables = Object.entries(provider.env_http_headers ?? {}).flatMap(([header, name]) =>
    env[name]?.trim() ? [[header, env[name]] as const] : [],
  );
  const headers = [...Object.entries(provider.http_headers ?? {}), ...fromVariables];
  if (headers.length > 0) {
    given.env_http_headers = undefined;
    given.http_headers = Object.fromEntries(
      headers.map(([name, value]) => [name, endpoint.header(name, value)]),
    );
  }
  given.query_params &&= Object.fromEntries(
    Object.entries(given.query_params).map(([name, value]) => [name, endpoint.parameter(name, value)]),
  );
  return { provider: given, keys };
}

/** Codex asks these hosts about a ChatGPT account, whatever its base URL, and may be sent to a regional one. */
function accountHosts({ connection }: UserConfig): Access {
  const configured = hostOfUrl(connection.chatgpt_base_url ?? '');
  return configured ? { hosts: [configured] } : { usualHosts: ['chatgpt.com:443', '*.chatgpt.com:443'] };
}

/** Codex takes a number of retries only for a provider that the user defined in full. */
function shortRetries(provider: ModelProvider): object {
  return 'name' in provider ? { request_max_retries: 1, stream_max_retries: 2 } : {};
}
