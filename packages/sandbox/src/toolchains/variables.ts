import { own } from '@farero/base';
import type { Environment } from '../process/environment.ts';
import { address, addressList, asIs, goProxyList, plainKeys, type Filter } from './filters.ts';
import { userFolders } from './folders.ts';
import { MANAGER_VARIABLES, movedManagers } from './version-managers.ts';

/** Each names an installation, whose `bin` need not be on `PATH`. */
export const PREFIX_VARIABLES = [
  ...['JAVA_HOME', 'GRAALVM_HOME', 'MAVEN_HOME', 'M2_HOME', 'GRADLE_HOME', 'GOROOT'],
  ...['VIRTUAL_ENV', 'CONDA_PREFIX', 'ASDF_DIR'],
];

/** Go takes the same names from the environment and from its `env` file. */
export const GO_SETTINGS: Record<string, Filter> = {
  GOPROXY: goProxyList,
  // `NAME+KEY`, which a URL may follow.
  GOSUMDB: (value) => value.replace(/\s+(\S.*)/s, (_, url: string) => ` ${address(url) ?? ''}`).trim(),
  ...plainKeys('GOPATH', 'GOFLAGS', 'GOTOOLCHAIN', 'GOEXPERIMENT', 'CGO_ENABLED', 'GO111MODULE'),
  ...plainKeys('GOPRIVATE', 'GONOPROXY', 'GONOSUMDB', 'GOINSECURE'),
};

const FILTERS: Record<string, Filter> = {
  ...GO_SETTINGS,
  ...plainKeys(...PREFIX_VARIABLES, ...MANAGER_VARIABLES, 'DEVELOPER_DIR', 'SDKROOT'),
  ...plainKeys('CARGO_HOME', 'RUSTUP_TOOLCHAIN', 'RUSTFLAGS', 'CARGO_REGISTRY_DEFAULT', 'GRADLE_USER_HOME'),
  ...plainKeys('CONDA_DEFAULT_ENV', 'UV_PYTHON', 'UV_PYTHON_PREFERENCE', 'UV_INDEX_STRATEGY'),
  ...plainKeys('UV_NATIVE_TLS', 'UV_INSECURE_HOST', 'UV_EXCLUDE_NEWER', 'PIP_TRUSTED_HOST'),
  ...plainKeys('BUN_INSTALL', 'NVM_BIN', 'FNM_MULTISHELL_PATH', 'SDKMAN_CANDIDATES_DIR'),
  ...plainKeys('HOMEBREW_PREFIX', 'HOMEBREW_CELLAR', 'NIX_PROFILES'),
};

// Each pattern fixes the end of the name, since a prefix such as `ASDF_` also starts the names of tokens.
const PATTERNS: [RegExp, Filter][] = [
  [/^((PY|RB|NOD|GO|J)ENV|(ASDF|MISE)_\w+)_VERSION$/, asIs],
  [/^p?npm_config_(@[\w.-]+:)?registry$/i, address],
  [/^(YARN_REGISTRY|YARN_NPM_REGISTRY_SERVER|COREPACK_NPM_REGISTRY|BUN_CONFIG_REGISTRY)$/, address],
  [/^((PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX)$/, addressList],
  [/^CARGO_REGISTRIES_\w+_INDEX$/, address],
];

/** The variables that say where the person's toolchains and registries are. None holds a token. */
export function toolchainVariables(env: Environment): Record<string, string> {
  const user = userFolders(env);
  const variables = user === undefined ? {} : movedManagers(user);
  for (const [name, value] of Object.entries(env)) {
    const filter = own(FILTERS, name) ?? PATTERNS.find(([pattern]) => pattern.test(name))?.[1];
    const safe = value ? filter?.(value) : undefined;
    if (safe !== undefined) variables[name] = safe;
  }
  return variables;
}
