import path from 'node:path';
import { baseEnvironment } from '@farero/sandbox';
import { ANTHROPIC_KEY, AZURE_KEY, BEARER, GOOGLE_KEY, ModelEndpoint } from '../../keys/model-endpoint.ts';
import { joinAccess, unset, type Access } from '../access.ts';
import { awsHosts, awsRegion } from '../aws.ts';
import { googleCredentials, vertexUrl } from '../google-cloud.ts';
import type { Launch } from '../profile.ts';
import { readCatalog, type ProviderEntry } from './catalog.ts';
import { refuseUnrelayedSecrets } from './unrelayed-secrets.ts';
import { shareLogins } from './login.ts';
import {
  expandReferences,
  readLogins,
  userFolder,
  type Logins,
  type ProviderConfig,
  type UserConfig,
} from './user-config.ts';

/** The provider's npm package decides which of these headers is used. */
const KEY_HEADERS = { ...BEARER, ...ANTHROPIC_KEY, ...GOOGLE_KEY, ...AZURE_KEY };
/** A provider's other variables are settings, or credentials that sign requests and cannot be relayed. */
const KEY_VARIABLE = /(API_?KEY|TOKEN|_PAT|TOKEN_BEDROCK)$/;
/** Where opencode uses and renews a subscription, apart from the provider's own address. */
const SUBSCRIPTION_HOSTS = new Map([
  ['openai', ['chatgpt.com:443', 'auth.openai.com:443']],
  ['xai', ['auth.x.ai:443']],
  ['gitlab', ['gitlab.com:443', 'cloud.gitlab.com:443']],
]);

/** One model provider, with stand-ins for its secrets. */
interface ProviderSetup {
  id: string;
  access: Access;
  config?: ProviderConfig;
  login?: Logins[string];
  /** The URL prefix that goes to the relay, and the relay's URL. */
  relayed?: [string, string];
  packages: string[];
}

export interface Providers {
  access: Access;
  /** For opencode's config file. */
  config: UserConfig;
  relayed: [string, string][];
  /** The npm packages that opencode uses for these providers. */
  packages: string[];
  catalog: Record<string, ProviderEntry>;
}

/** Gives opencode only the provider of the task's model, or all the user's providers when it lists models. */
export async function configureEndpoints(user: UserConfig, launch: Launch): Promise<Providers> {
  const { env, task } = launch;
  const [catalog, logins] = await Promise.all([
    readCatalog(path.join(userFolder(env, 'XDG_CACHE_HOME'), 'opencode/models.json')),
    readLogins(env),
  ]);
  const configs = user.provider ?? {};
  const withKey = Object.keys(catalog).filter((id) => keyVariablesOf(catalog[id]).some((name) => env[name]));
  const theirs = [...new Set([...Object.keys(configs), ...Object.keys(logins), ...withKey])];
  const ids = task ? task.model.model.split('/', 1) : theirs;
  const prepared = await Promise.all(
    ids.map((id) => configureProvider(id, catalog[id], configs[id], logins[id], launch)),
  );

  const others = theirs.filter((id) => !ids.includes(id));
  // Tokens such as GITHUB_TOKEN stay, because the user may have passed them for the agent's commands.
  const unneeded = others.flatMap((id) => [
    ...keyVariablesOf(catalog[id]).filter((name) => !name.endsWith('_TOKEN')),
    ...secretVariablesOf(configs[id]),
  ]);
  const pick = <Value>(part: (one: ProviderSetup) => Value | undefined): Record<string, Value> =>
    Object.fromEntries(prepared.flatMap((one) => (part(one) ? [[one.id, part(one) as Value]] : [])));
  const givenLogins = pick(({ login }) => login);
  const loginAccess = await shareLogins(givenLogins, launch);
  const isEnabled = (id: string): boolean => user.enabled_providers?.includes(id) ?? true;
  return {
    access: joinAccess({ env: unset(unneeded) }, ...prepared.map(({ access }) => access), loginAccess),
    config: {
      ...user,
      provider: pick(({ config }) => config),
      ...(task && { enabled_providers: ids.filter(isEnabled) }),
    },
    relayed: prepared.flatMap(({ relayed }) => (relayed ? [relayed] : [])),
    packages: prepared.flatMap(({ packages }) => packages),
    catalog,
  };
}

async function configureProvider(
  id: string,
  listed: ProviderEntry | undefined,
  written: ProviderConfig | undefined,
  stored: Logins[string] | undefined,
  launch: Launch,
): Promise<ProviderSetup> {
  const config = written && (await expandReferences(written, launch.env));
  const model = launch.task?.model.model.slice(id.length + 1) ?? '';
  const own = config?.models?.[model];
  const sources = [own?.provider, config, listed?.models?.[own?.id ?? model]?.provider, listed];
  const packages = sources.flatMap((source) => source?.npm ?? []).slice(0, 1);
  const { configured, usual } = addressOf(id, sources, config, stored, launch.env);
  const keyVariables = keyVariablesOf(config?.env ? config : listed).filter((name) => launch.env[name]);
  const isKeyless = keyVariables.length === 0 && !stored && !config?.options?.apiKey;
  const isSigned = isKeyless && (id === 'amazon-bedrock' || packages[0] === '@ai-sdk/amazon-bedrock');
  const endpoint = new ModelEndpoint(launch, { isSigned });
  const isSubscription = stored?.type === 'oauth';
  // With no address to relay to, the agent needs the key itself. A subscription's requests go elsewhere.
  const isRelayed = Boolean(configured ?? usual) && !isSubscription;
  // Listing models runs no command, and reaches no model.
  const runsInSandbox = launch.sandboxed && launch.task !== undefined;
  if (runsInSandbox) refuseUnrelayedSecrets(id, model, written, stored, isRelayed);
  const key = (name: string, value: string): string => {
    launch.secrets.mask(name, value);
    return isRelayed ? endpoint.key(name, value, KEY_HEADERS) : value;
  };

  const variables = keyVariables.map(
    (name) => [name, isSubscription ? undefined : key(name, launch.env[name] ?? '')] as const,
  );
  const login =
    stored?.type === 'api' && stored.key ? { ...stored, key: key(`${id} key`, stored.key) } : stored;
  if (config?.options?.apiKey) {
    const given = key(`${id} apiKey`, config.options.apiKey);
    config.options.apiKey = isSubscription && launch.sandboxed ? undefined : given;
  }
  for (const other of Object.values(config?.models ?? {})) if (other !== own) delete other.headers;
  for (const headers of isRelayed ? headersOf(config) : []) {
    for (const [name, value] of Object.entries(headers)) headers[name] = endpoint.header(name, value);
  }

  const setting = `provider.${id}.options.baseURL in opencode's config`;
  const route = await endpoint.open({ setting, configured, usual, env: launch.env });
  // The relay adds the login of an address.
  const withoutLogin = (text: string): string =>
    route.relayUrl && configured ? text.replaceAll(loginOf(configured), '//') : text;
  const baseUrlVariable = `${id.toUpperCase()}_BASE_URL`;
  const baseUrl = launch.env[baseUrlVariable];
  return {
    id,
    config: config && (JSON.parse(withoutLogin(JSON.stringify(config))) as ProviderConfig),
    login,
    packages,
    relayed: route.relayUrl ? [withoutQuery(configured ?? usual ?? ''), route.relayUrl] : undefined,
    access: joinAccess(
      // The config now holds the values of these variables, so the agent does not need them.
      { env: { ...unset(secretVariablesOf(written)), ...Object.fromEntries(variables) } },
      { env: baseUrl ? { [baseUrlVariable]: withoutLogin(baseUrl) } : {} },
      route,
      { usualHosts: isSubscription ? SUBSCRIPTION_HOSTS.get(id) : [] },
      isKeyless && runsInSandbox ? cloudLogin(id, config, launch.env) : {},
    ),
  };
}

/** `sources` are in order of precedence. The first two come from the user's config. */
function addressOf(
  id: string,
  sources: (Pick<ProviderEntry, 'api'> | undefined)[],
  config: ProviderConfig | undefined,
  stored: Logins[string] | undefined,
  env: Launch['env'],
): { configured?: string; usual?: string } {
  const options = config?.options;
  const known: Record<string, string | undefined> = {
    ...env,
    AWS_REGION: options?.region ?? awsRegion(env),
    AZURE_RESOURCE_NAME: options?.resourceName ?? stored?.metadata?.resourceName ?? env.AZURE_RESOURCE_NAME,
  };
  const expand = (address?: string): string | undefined => {
    const filled = address?.replace(/\$\{([^}]+)\}/g, (whole, name: string) => known[name] ?? whole);
    return filled && !filled.includes('${') ? filled : undefined;
  };
  const [ofModel, ofProvider, ...listed] = sources.map((source) => source?.api);
  const enterprise = id === 'github-copilot' && stored?.enterpriseUrl?.replace(/^https?:\/\/|\/$/g, '');
  const location = options?.location ?? env.GOOGLE_VERTEX_LOCATION ?? env.GOOGLE_CLOUD_LOCATION;
  const usual =
    expand(listed.find(Boolean)) ?? (id.startsWith('google-vertex') ? vertexUrl(location) : undefined);
  // The packages of these two vendors read such a variable.
  const variable = ['anthropic', 'openai'].includes(id) ? env[`${id.toUpperCase()}_BASE_URL`] : undefined;
  const configured = expand(
    [
      options?.endpoint,
      options?.baseURL,
      ofModel,
      ofProvider,
      variable,
      enterprise && `https://copilot-api.${enterprise}`,
    ].find((address): address is string => Boolean(address)),
  );
  // The catalog lists model servers on this machine too, such as LM Studio.
  return usual?.startsWith('http://') ? { configured: configured ?? usual } : { configured, usual };
}

function cloudLogin(id: string, config: ProviderConfig | undefined, env: Launch['env']): Access {
  if (id === 'amazon-bedrock') return { usualHosts: awsHosts(config?.options?.region ?? awsRegion(env)) };
  return id.startsWith('google-vertex') ? googleCredentials(env, true) : {};
}

function keyVariablesOf(entry: Pick<ProviderEntry, 'env'> | undefined): string[] {
  const names = entry?.env ?? [];
  // opencode takes a provider's only variable for its key, whatever the name.
  return names.length === 1 ? names : names.filter((name) => KEY_VARIABLE.test(name));
}

/** The variables from which a provider's config takes its key and headers. */
function secretVariablesOf(config: ProviderConfig | undefined): string[] {
  const text = JSON.stringify([config?.options?.apiKey, headersOf(config)]);
  const named = [...text.matchAll(/\{env:([^}]+)\}/g)].map(([, name = '']) => name);
  // A header may also quote a variable that every program needs, such as USER.
  return [...keyVariablesOf(config), ...named].filter((name) => !(name in baseEnvironment({ [name]: '' })));
}

function headersOf(config: ProviderConfig | undefined): Record<string, string>[] {
  return [config?.options, ...Object.values(config?.models ?? {})].flatMap((part) =>
    part?.headers ? [part.headers] : [],
  );
}

/** The `//USER:PASSWORD@` of an address as it is written, or else `//`. */
function loginOf(address: string): string {
  return /\/\/([^/?#]*@)?/.exec(address)?.[0] ?? '//';
}

function withoutQuery(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/\/+$/, '');
}
