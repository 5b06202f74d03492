import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { address, asIs } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { formatSettings, keepAllowed, readSettings, toml, type AllowedKeys } from '../settings.ts';
import { sourceCache, type ToolNeeds } from '../toolchains.ts';

/** Not `build.target-dir` or `build.rustc-wrapper`, whose folder and server a sandbox does not have. */
const KEYS: AllowedKeys = {
  registry: { default: asIs },
  registries: { '*': { index: address, protocol: asIs } },
  source: { '*': { registry: address, 'replace-with': asIs, directory: asIs, 'local-registry': asIs } },
  net: { offline: asIs, retry: asIs, 'git-fetch-with-cli': asIs },
  build: { jobs: asIs, target: asIs, rustflags: asIs },
  target: { '*': { linker: asIs, rustflags: asIs } },
};

export function cargoNeeds({ env, home }: UserFolders): ToolNeeds {
  const folder = absolute(env.CARGO_HOME) ?? join(home, '.cargo');
  const [older, file] = [join(folder, 'config'), join(folder, 'config.toml')];
  const settings = readSettings(existsSync(older) ? older : file, toml);
  return {
    caches: [sourceCache('cargo', join(folder, 'registry')), sourceCache('cargogit', join(folder, 'git'))],
    settingsFiles: { [file]: formatSettings(keepAllowed(settings, KEYS), toml) },
    stateFolders: [folder],
  };
}
