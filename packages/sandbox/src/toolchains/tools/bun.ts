import { join } from 'node:path';
import { address } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { formatSettings, keepAllowed, readSettings, tableOf, toml } from '../settings.ts';
import { downloadCache, type ToolNeeds } from '../toolchains.ts';

export function bunNeeds({ env, home, config }: UserFolders): ToolNeeds {
  const settings = readSettings(join(env.XDG_CONFIG_HOME ? config : home, '.bunfig.toml'), toml);
  const { registry, scopes, cache } = tableOf(settings.install);
  // A registry is a URL, or a table with one and a login.
  const urlOf = (value: unknown): unknown => tableOf(value).url ?? value;
  const scoped = Object.entries(tableOf(scopes)).map(([scope, value]) => [scope, urlOf(value)] as const);
  const kept = keepAllowed(
    { install: { registry: urlOf(registry), scopes: Object.fromEntries(scoped) } },
    { install: { registry: address, scopes: { '*': address } } },
  );
  const root = absolute(env.BUN_INSTALL) ?? join(absolute(env.XDG_CACHE_HOME) ?? home, '.bun');
  const path =
    absolute(env.BUN_INSTALL_CACHE_DIR ?? tableOf(cache).dir ?? cache, home) ?? join(root, 'install/cache');
  return {
    caches: [downloadCache('bun', path, 'BUN_INSTALL_CACHE_DIR')],
    settingsFiles: { [join(home, '.bunfig.toml')]: formatSettings(kept, toml) },
  };
}
