import { join } from 'node:path';
import { address, plainKeys } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { formatSettings, keepAllowed, readSettings, readText, yaml, type AllowedKeys } from '../settings.ts';
import { downloadCache, sourceCache, type ToolNeeds } from '../toolchains.ts';

const KEYS: AllowedKeys = {
  npmRegistryServer: address,
  npmScopes: { '*': { npmRegistryServer: address } },
  ...plainKeys('unsafeHttpWhitelist', 'enableStrictSsl', 'enableScripts', 'enableTelemetry'),
  ...plainKeys('enableGlobalCache', 'nodeLinker', 'npmMinimalAgeGate'),
};

export function yarnNeeds(user: UserFolders): ToolNeeds {
  const { env, home } = user;
  const [file, classicFile] = [join(home, '.yarnrc.yml'), join(home, '.yarnrc')];
  const settings = readSettings(file, yaml);
  const globalFolder =
    absolute(env.YARN_GLOBAL_FOLDER ?? settings.globalFolder, home) ??
    (env.XDG_DATA_HOME ? join(user.data, 'yarn/berry') : join(home, '.yarn/berry'));

  // Yarn 1 gives root a home of its own, and reads the settings in both.
  const classicHome = process.platform === 'linux' && process.getuid?.() === 0 ? '/usr/local/share' : home;
  const classic = parseClassic(
    [classicFile, join(classicHome, '.yarnrc')].map((path) => readText(path) ?? '').join('\n'),
  );
  const registries = [...classic].flatMap(([key, value]) => {
    const url = /^(@[\w.-]+:)?registry$/.test(key) ? address(value) : undefined;
    return url === undefined ? [] : [`${JSON.stringify(key)} ${JSON.stringify(url)}\n`];
  });
  const usualCache =
    process.platform === 'darwin' ? join(home, 'Library/Caches/Yarn') : join(classicHome, '.cache/yarn');
  const cache =
    absolute(env.YARN_CACHE_FOLDER ?? classic.get('cache-folder'), home) ??
    (env.XDG_CACHE_HOME ? join(user.cache, 'yarn') : usualCache);
  // Set only where needed, since it also takes a later Yarn away from the cache that a project has committed.
  const variables = cache === usualCache ? [] : ['YARN_CACHE_FOLDER'];

  return {
    caches: [
      downloadCache('yarn', cache, ...variables),
      sourceCache('berry', globalFolder, 'YARN_GLOBAL_FOLDER'),
    ],
    settingsFiles: {
      [file]: formatSettings(keepAllowed(settings, KEYS), yaml),
      [classicFile]: registries.join(''),
    },
  };
}

/** Yarn 1 has a `KEY VALUE` a line, either of which may be quoted. */
function parseClassic(text: string): Map<string, string> {
  const lines = text.matchAll(/^"?([^\s"]+)"?[ \t]+(?:"(.*?)"|(\S+))/gm);
  return new Map([...lines].map(([, key = '', quoted, bare = '']) => [key, quoted ?? bare]));
}
