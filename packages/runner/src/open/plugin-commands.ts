import type * as Module from '@farero/plugins';
import type { PluginCommands } from '../api/plugin-commands.ts';
import type { Engine } from '../engine.ts';

const plugins = (): Promise<typeof Module> => import('@farero/plugins');

export function openPluginCommands(engine: Engine): PluginCommands {
  return {
    run: async (name, command, options = {}) =>
      (await import('../commands/run-command.ts')).runCommand(engine, name, command, options),
    guide: async (request = {}) => (await import('../commands/person.ts')).readOwnGuide(engine, request),
    keys: {
      list: async (name) => (await plugins()).listPackageKeys(engine, name),
      describe: async (name, key) => (await plugins()).chooseKey(engine, name, key),
      set: async (name, key, value) => (await plugins()).setKey(engine, name, key, value),
      unset: async (name, key) => (await plugins()).unsetKey(engine, name, key),
    },
  };
}
