import { join } from 'node:path';
import { absolute, nativeFolder, type UserFolders } from '../folders.ts';
import { sourceCache, type ToolNeeds } from '../toolchains.ts';

/** Tools that download programs or headers from hosts that a sandbox may not reach, and run them in place. */
export function downloadNeeds({ env, home, cache }: UserFolders): ToolNeeds {
  const native = nativeFolder(home, 'Caches', cache);
  const caches = [
    ['corepack', 'COREPACK_HOME', join(cache, 'node/corepack')],
    ['playwright', 'PLAYWRIGHT_BROWSERS_PATH', join(native, 'ms-playwright')],
    ['puppeteer', 'PUPPETEER_CACHE_DIR', join(home, '.cache/puppeteer')],
    ['nodegyp', 'npm_package_config_node_gyp_devdir', join(native, 'node-gyp')],
  ] as const;
  return {
    caches: caches.map(([name, variable, usual]) =>
      sourceCache(name, absolute(env[variable]) ?? usual, variable),
    ),
  };
}
