import { join } from 'node:path';
import { asIs } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { formatSettings, keepAllowed, readSettings, tableOf, toml } from '../settings.ts';
import type { ToolNeeds } from '../toolchains.ts';

/** Only the tools' versions: `[env]` is where people keep their keys, and a tool's options may hold one too. */
export function miseNeeds({ env, home, config, state }: UserFolders): ToolNeeds {
  const folder = absolute(env.MISE_CONFIG_DIR) ?? join(config, 'mise');
  const settings = readSettings(absolute(env.MISE_GLOBAL_CONFIG_FILE) ?? join(folder, 'config.toml'), toml);
  const versions = Object.entries(tableOf(settings.tools))
    .filter(([tool]) => !/[[?]|\/\//.test(tool))
    .map(([tool, value]) => [tool, [value].flat().map((entry) => tableOf(entry).version ?? entry)] as const);
  const kept = keepAllowed({ tools: Object.fromEntries(versions) }, { tools: { '*': asIs } });
  return {
    settingsFiles: { [join(home, '.config/mise/config.toml')]: formatSettings(kept, toml) },
    // Its shims refuse to run in a project whose file the person has not trusted.
    readable: [join(state, 'mise/trusted-configs')],
  };
}
