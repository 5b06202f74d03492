import { join } from 'node:path';
import { SYSTEM_SETTINGS } from '../../confinement/system-folders.ts';
import { address, asIs, plainKeys } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { formatSettings, keepAllowed, mergeSettings, tableOf, toml, type AllowedKeys } from '../settings.ts';
import { downloadCache, type ToolNeeds } from '../toolchains.ts';

const INDEX_KEYS: AllowedKeys = {
  ...{ 'index-url': address, 'extra-index-url': address, 'index-strategy': asIs },
  ...plainKeys('exclude-newer', 'no-build'),
};

const KEYS: AllowedKeys = {
  ...INDEX_KEYS,
  index: { name: asIs, url: address, default: asIs, explicit: asIs, format: asIs },
  pip: INDEX_KEYS,
  ...plainKeys('native-tls', 'system-certs', 'allow-insecure-host'),
  ...plainKeys('python-preference', 'python-downloads'),
};

export function uvNeeds({ env, home, config, cache, system }: UserFolders): ToolNeeds {
  const named = absolute(env.UV_CONFIG_FILE);
  const usual = [...SYSTEM_SETTINGS.uv.map((file) => join(system, file)), join(config, 'uv/uv.toml')];
  const settings = mergeSettings(named === undefined ? usual : [named], toml);
  const { index, ...kept } = keepAllowed(settings, KEYS);
  // An index that is a folder has lost its URL, and uv would refuse the whole file for that.
  const indexes = Array.isArray(index) ? index.filter((entry) => 'url' in tableOf(entry)) : [];
  const text = formatSettings({ ...kept, ...(indexes.length > 0 && { index: indexes }) }, toml);
  const path = absolute(env.UV_CACHE_DIR ?? settings['cache-dir'], home) ?? join(cache, 'uv');
  return {
    caches: [downloadCache('uv', path, 'UV_CACHE_DIR')],
    settingsFiles: { [join(home, '.config/uv/uv.toml')]: text },
  };
}
