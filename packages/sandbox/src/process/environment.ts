export type Environment = Record<string, string | undefined>;

export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap(inBothCases);
export const NO_PROXY_VARIABLES = inBothCases('NO_PROXY');
/** Each names a file or folder of certificates to trust. */
export const CERTIFICATE_VARIABLES = [
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'CURL_CA_BUNDLE', 'REQUESTS_CA_BUNDLE'],
  'GIT_SSL_CAINFO',
];

export function pickVariables(env: Environment, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}

/**
 * The variables that give git these settings. Unlike `-c`, they take a key with "=" in it, as a filter's name may have.
 * Of the settings in `env`, only `safe.directory` is kept: containers need it, and the others may hold CI's tokens.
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
