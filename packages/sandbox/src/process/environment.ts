import { toolchainVariables } from '../toolchains/variables.ts';

export type Environment = Record<string, string | undefined>;

export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap(inBothCases);
export const NO_PROXY_VARIABLES = inBothCases('NO_PROXY');
/** Each names a file or folder of certificates to trust. */
export const CERTIFICATE_VARIABLES = [
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'CURL_CA_BUNDLE', 'REQUESTS_CA_BUNDLE'],
  'GIT_SSL_CAINFO',
];

const ALLOWED = new Set([
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TZ', 'LANG', 'LANGUAGE'],
  ...['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'],
  ...PROXY_VARIABLES,
  ...NO_PROXY_VARIABLES,
  ...CERTIFICATE_VARIABLES,
]);

// Named one by one: people pass secrets as LC_ variables, because ssh forwards those.
const LOCALE = /^LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)$/;

/** The variables that any program needs to find its tools and reach the network, and no others. */
export function baseEnvironment(env: Environment): Record<string, string> {
  const names = Object.keys(env).filter((name) => ALLOWED.has(name) || LOCALE.test(name));
  return { ...pickVariables(env, names), ...toolchainVariables(env), ...gitSettingVariables(env, []) };
}

export function pickVariables(env: Environment, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}

/**
 * The variables that give git these settings. Unlike `-c`, they take a key with "=" in it, which a filter's name may
 * have. Of those that `env` gives in this way only `safe.directory` is kept: containers need it, and CI adds tokens.
 */
export function gitSettingVariables(env: Environment, settings: [string, string][]): Record<string, string> {
  const inherited = Object.keys(env).flatMap((name): [string, string][] => {
    const index = /^GIT_CONFIG_KEY_(\d+)$/.exec(name)?.[1];
    const isKept =
      Number(index) < Number(env.GIT_CONFIG_COUNT) && env[name]?.toLowerCase() === 'safe.directory';
    return isKept ? [['safe.directory', env[`GIT_CONFIG_VALUE_${index ?? ''}`] ?? '']] : [];
  });
  const all = [...inherited, ...settings];
  const variables: Record<string, string> = all.length > 0 ? { GIT_CONFIG_COUNT: String(all.length) } : {};
  for (const [index, [key, value]] of all.entries()) {
    variables[`GIT_CONFIG_KEY_${index}`] = key;
    variables[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  return variables;
}

function inBothCases(name: string): string[] {
  return [name, name.toLowerCase()];
}
