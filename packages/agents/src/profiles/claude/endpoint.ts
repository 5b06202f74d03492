import { ANTHROPIC_KEY, AZURE_KEY, BEARER, ModelEndpoint } from '../../keys/model-endpoint.ts';
import type { Secret } from '../../keys/relay.ts';
import { joinAccess, unset, type Access } from '../access.ts';
import { awsHosts, awsRegion } from '../aws.ts';
import { googleCredentials, vertexUrl } from '../google-cloud.ts';
import type { Launch } from '../profile.ts';
import { homeOf } from '../user-files.ts';
import type { UserSettings } from './user-settings.ts';
import { cloudOf, isOn } from './variables.ts';

const HELPER_LIFETIME_MS = 5 * 60_000;

/** With a cloud, Claude sends this key only to a gateway that does the cloud login for it. */
const GATEWAY_KEY = { ANTHROPIC_AUTH_TOKEN: BEARER };
/** From each variable that holds a key to the headers in which Claude sends it. */
const KEYS = {
  ANTHROPIC: { ...GATEWAY_KEY, ANTHROPIC_API_KEY: ANTHROPIC_KEY, CLAUDE_CODE_OAUTH_TOKEN: BEARER },
  BEDROCK: { AWS_BEARER_TOKEN_BEDROCK: BEARER },
  VERTEX: {},
  FOUNDRY: {
    ANTHROPIC_FOUNDRY_API_KEY: { ...ANTHROPIC_KEY, ...AZURE_KEY },
    ANTHROPIC_FOUNDRY_AUTH_TOKEN: BEARER,
  },
} satisfies Record<string, Record<string, Secret['headers']>>;

const NO_KEYS = unset(Object.values(KEYS).flatMap(Object.keys));
const NO_CLIENT_CERTIFICATE = unset(
  ['CERT', 'KEY', 'KEY_PASSPHRASE'].map((end) => `CLAUDE_CODE_CLIENT_${end}`),
);

/** Points Claude at its model. `connection` is for its settings file. */
export async function configureEndpoint(
  user: UserSettings,
  launch: Launch,
): Promise<{ access: Access; connection: object }> {
  const { env } = user;
  const cloud = cloudOf(env);
  const logsInToCloud = cloud !== undefined && !isOn(env[`CLAUDE_CODE_SKIP_${cloud}_AUTH`]);
  const isSigned = logsInToCloud && cloud === 'BEDROCK' && !env.AWS_BEARER_TOKEN_BEDROCK;
  const endpoint = new ModelEndpoint(launch, { isSigned });
  const used = { ...KEYS[cloud ?? 'ANTHROPIC'], ...(!logsInToCloud && GATEWAY_KEY) };
  const keys = Object.entries<Secret['headers']>(used).flatMap(([name, headers]) =>
    env[name] ? [[name, endpoint.key(name, env[name], headers)] as const] : [],
  );
  const headers = env.ANTHROPIC_CUSTOM_HEADERS?.replace(
    /^\s*([^:\r\n]+?)\s*:(.*)$/gm,
    (_, name: string, value: string) => `${name}: ${endpoint.header(name, value.trim())}`,
  );
  const given = { ...NO_KEYS, ...Object.fromEntries(keys), ANTHROPIC_CUSTOM_HEADERS: headers };
  if (!launch.sandboxed) return { access: { env: given }, connection: user.connection };

  const connection = {
    ...user.connection,
    apiKeyHelper: logsInToCloud ? undefined : runHelperOutside(user, endpoint),
    // In the sandbox, Claude uses the engine's proxy, which needs no helper.
    proxyAuthHelper: undefined,
    // Claude would ask Anthropic about each host before fetching a page. The engine's proxy decides instead.
    skipWebFetchPreflight: true,
  };
  const setting = cloud ? `ANTHROPIC_${cloud}_BASE_URL` : 'ANTHROPIC_BASE_URL';
  const { CLAUDE_CODE_CLIENT_CERT: cert, CLAUDE_CODE_CLIENT_KEY: key } = env;
  const client = { cert, key, passphrase: env.CLAUDE_CODE_CLIENT_KEY_PASSPHRASE };
  const route = await endpoint.open({ setting, configured: env[setting], usual: usualUrl(env), env, client });
  const sender: Access = route.relayUrl
    ? throughRelay(env, setting, route.relayUrl)
    : { readable: [cert ?? [], key ?? []].flat() };
  return {
    access: joinAccess({ env: given }, route, sender, logsInToCloud ? cloudLogin(env) : {}),
    connection,
  };
}

/** Runs the user's apiKeyHelper outside the sandbox. Returns a helper for Claude that prints a stand-in. */
function runHelperOutside({ env, connection }: UserSettings, endpoint: ModelEndpoint): string | undefined {
  if (!connection.apiKeyHelper) return undefined;
  const helper = {
    name: 'apiKeyHelper',
    command: '/bin/sh',
    args: ['-c', connection.apiKeyHelper],
    // Not the workspace, which could supply a program that the helper names.
    cwd: homeOf(env),
    env,
    lifetimeMs: Number(env.CLAUDE_CODE_API_KEY_HELPER_TTL_MS) || HELPER_LIFETIME_MS,
  };
  return `echo ${endpoint.keyCommand(helper, { ...ANTHROPIC_KEY, ...BEARER })}`;
}

function throughRelay(env: Launch['env'], setting: string, relayUrl: string): Access {
  // Claude refuses a Foundry resource together with a base URL.
  const given = { ...NO_CLIENT_CERTIFICATE, [setting]: relayUrl, ANTHROPIC_FOUNDRY_RESOURCE: undefined };
  if (cloudOf(env) || !/^(https:\/\/api\.anthropic\.com\/?)?$/.test(env[setting] ?? ''))
    return { env: given };
  return {
    // Without this, Claude takes the relay for a third party's gateway, and turns features off.
    env: { ...given, _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: '1' },
    // Claude then asks this host for its organization's limits, and carries on when the stand-in is refused.
    usualHosts: ['api.anthropic.com:443'],
  };
}

function usualUrl(env: Launch['env']): string | undefined {
  const resource = env.ANTHROPIC_FOUNDRY_RESOURCE;
  return {
    ANTHROPIC: 'https://api.anthropic.com',
    BEDROCK: `https://bedrock-runtime.${awsRegion(env)}.amazonaws.com`,
    VERTEX: `${vertexUrl(env.CLOUD_ML_REGION || 'us-east5')}/v1`,
    FOUNDRY: resource && `https://${resource}.services.ai.azure.com/anthropic`,
  }[cloudOf(env) ?? 'ANTHROPIC'];
}

/** The access needed to log in with a cloud account's credentials instead of a key. */
function cloudLogin(env: Launch['env']): Access {
  const cloud = cloudOf(env);
  if (cloud === 'VERTEX') return googleCredentials(env, true);
  if (cloud === 'BEDROCK')
    return env.AWS_BEARER_TOKEN_BEDROCK ? {} : { usualHosts: awsHosts(awsRegion(env)) };
  const hasKey = env.ANTHROPIC_FOUNDRY_API_KEY || env.ANTHROPIC_FOUNDRY_AUTH_TOKEN;
  return hasKey ? {} : { usualHosts: ['login.microsoftonline.com:443'] };
}
