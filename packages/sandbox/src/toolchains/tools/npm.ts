import { join } from 'node:path';
import { ancestorsOf, futurePathOf, isRealFolder, statsOf } from '../../paths.ts';
import { findProgram } from '../../process/find-program.ts';
import { address, plainKeys } from '../filters.ts';
import { absolute, nativeFolder, type UserFolders } from '../folders.ts';
import {
  formatSettings,
  ini,
  keepAllowed,
  mergeSettings,
  readSettings,
  yaml,
  type AllowedKeys,
  type Settings,
} from '../settings.ts';
import { downloadCache, type ToolNeeds } from '../toolchains.ts';

const NPMRC_KEYS = [
  ...['strict-ssl', 'ignore-scripts', 'before', 'min-release-age', 'minimum-release-age', 'engine-strict'],
  ...['legacy-peer-deps', 'save-exact', 'save-prefix', 'audit', 'fund', 'update-notifier'],
  ...['omit-lockfile-registry-resolved', 'replace-registry-host', 'node-linker', 'shamefully-hoist'],
];

const PNPM_KEYS: AllowedKeys = {
  registry: address,
  registries: { '*': address },
  ...plainKeys('strictSsl', 'ignoreScripts', 'minimumReleaseAge', 'saveExact'),
};

/** macOS cannot mount a layer over a cache, so a settings file must not name the person's. */
const CACHES_IN_PLACE = process.platform !== 'darwin';

/** npm and pnpm, which both read `.npmrc`. */
export function npmNeeds(user: UserFolders): ToolNeeds {
  const { home } = user;
  const own = readSettings(pathVariable(user, 'npm_config_userconfig') ?? join(home, '.npmrc'), ini);
  const npmrc = { ...mergeSettings(globalFiles(user, own), ini), ...own };
  const cache = pathVariable(user, 'npm_config_cache') ?? absolute(npmrc.cache, home) ?? join(home, '.npm');
  const certificates = absolute(npmrc.cafile, home);
  const kept = {
    ...keepNpmrc(npmrc),
    ...(certificates && { cafile: certificates }),
    ...(CACHES_IN_PLACE && cache !== join(home, '.npm') && { cache }),
  };
  const pnpm = pnpmNeeds(user, npmrc);
  return {
    // Not the whole folder: its `_logs` quote each `npm config set`, token and all.
    caches: [
      downloadCache('npm', join(cache, '_cacache')),
      downloadCache('npx', join(cache, '_npx')),
      ...(pnpm.caches ?? []),
    ],
    stateFolders: [cache],
    settingsFiles: { [join(home, '.npmrc')]: formatSettings(kept, ini), ...pnpm.settingsFiles },
    readable: certificates === undefined ? [] : [certificates],
  };
}

/** Where `npm config set --global` writes. The sandbox hides these, as they may hold a token. */
function globalFiles(user: UserFolders, own: Settings): string[] {
  const named = pathVariable(user, 'npm_config_globalconfig') ?? absolute(own.globalconfig, user.home);
  if (named !== undefined) return [named];
  const node = findProgram('node', user.env);
  const prefix =
    pathVariable(user, 'npm_config_prefix') ??
    absolute(own.prefix, user.home) ??
    (node && join(node, '../..'));
  if (prefix === undefined) return [];
  // Distributions move the file of their own npm to /etc.
  const folders = prefix === '/usr' ? [user.system, join(user.system, prefix)] : [prefix];
  return folders.map((folder) => join(folder, 'etc/npmrc'));
}

function pnpmNeeds(user: UserFolders, npmrc: Settings): ToolNeeds {
  const { env, home } = user;
  const inside = join(nativeFolder(home, 'Preferences', join(home, '.config')), 'pnpm');
  const folder = env.XDG_CONFIG_HOME ? join(user.config, 'pnpm') : inside;
  // pnpm 10 reads `rc`, and later releases read the other two.
  const rc = readSettings(join(folder, 'rc'), ini);
  const auth = readSettings(join(folder, 'auth.ini'), ini);
  const config = readSettings(join(folder, 'config.yaml'), yaml);
  const setting = (kind: string): string | undefined =>
    pathVariable(user, `pnpm_config_${kind}_dir`) ??
    pathVariable(user, `npm_config_${kind}_dir`) ??
    absolute(config[`${kind}Dir`] ?? npmrc[`${kind}-dir`] ?? rc[`${kind}-dir`], home);
  const data = env.XDG_DATA_HOME ? user.data : nativeFolder(home, '', user.data);
  const caches = env.XDG_CACHE_HOME ? user.cache : nativeFolder(home, 'Caches', user.cache);
  const store =
    setting('store') ??
    storeOnOtherDisk(user) ??
    join(absolute(env.PNPM_HOME) ?? join(data, 'pnpm'), 'store');
  const cache = setting('cache') ?? join(caches, 'pnpm');
  // Unless the store is named, pnpm moves it to where it can make hard links. pnpm 10 is told in a file, because
  // npm warns of `npm_config_store_dir` at every command.
  const named = CACHES_IN_PLACE ? { 'store-dir': store, 'cache-dir': cache } : {};
  return {
    caches: [
      downloadCache('pnpm', store, 'pnpm_config_store_dir'),
      downloadCache('pnpmmetadata', cache, 'pnpm_config_cache_dir'),
    ],
    settingsFiles: {
      [join(inside, 'rc')]: formatSettings({ ...keepNpmrc(rc), ...named }, ini),
      [join(inside, 'auth.ini')]: formatSettings(keepNpmrc(auth), ini),
      [join(inside, 'config.yaml')]: formatSettings(keepAllowed(config, PNPM_KEYS), yaml),
    },
  };
}

/** If the project is on another disk than `HOME`, pnpm keeps its store there, and refuses to add from another. */
function storeOnOtherDisk({ workspace, home }: UserFolders): string | undefined {
  return [workspace, ...ancestorsOf(workspace)]
    .map((folder) => join(folder, '.pnpm-store'))
    .findLast((store) => isRealFolder(store) && statsOf(store)?.dev !== statsOf(futurePathOf(home))?.dev);
}

function keepNpmrc(settings: Settings): Settings {
  const registries = Object.keys(settings).filter((key) => /^(@[\w.-]+:)?registry$/.test(key));
  return keepAllowed(settings, {
    ...plainKeys(...NPMRC_KEYS),
    ...Object.fromEntries(registries.map((key) => [key, address])),
  });
}

/** These tools take their variables' names in either case. */
function pathVariable({ env, home }: UserFolders, name: string): string | undefined {
  return absolute(env[name] ?? env[name.toUpperCase()], home);
}
