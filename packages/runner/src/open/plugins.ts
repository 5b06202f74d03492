import type * as Module from '@farero/plugins';
import type { Plugins } from '../api/plugins.ts';
import type { Engine } from '../engine.ts';
import { openPluginCommands } from './plugin-commands.ts';
import { openPluginSources } from './plugin-sources.ts';

const plugins = (): Promise<typeof Module> => import('@farero/plugins');

export function openPlugins(engine: Engine): Plugins {
  return {
    ...openPluginSources(engine),
    ...openPluginCommands(engine),
    install: async (source, { approve }) => (await plugins()).installPackage(engine, source, { approve }),
    update: async (name, { source, approve }) =>
      (await import('../choices/update.ts')).updateKeepingChoices(engine, name, { source, approve }),
    list: async () => (await plugins()).listPackages(engine),
    config: async (name, change) => (await plugins()).configurePackage(engine, name, change),
  };
}
