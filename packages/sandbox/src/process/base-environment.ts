import { toolchainVariables } from '../toolchains/variables.ts';
import {
  CERTIFICATE_VARIABLES,
  gitSettingVariables,
  NO_PROXY_VARIABLES,
  pickVariables,
  PROXY_VARIABLES,
  type Environment,
} from './environment.ts';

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
