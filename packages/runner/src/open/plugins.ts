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
    inspect: async (source, options) => (await plugins()).inspectPackage(engine, source, options),
    install: async (source, options) => (await plugins()).installPackage(engine, source, options),
    update: async (name, options) =>
      (await import('../choices/update.ts')).updateKeepingChoices(engine, name, options),
    rollback: async (name) => (await import('../choices/update.ts')).rollBackKeepingChoices(engine, name),
    enable: async (name) => (await plugins()).enablePackage(engine, name, true),
    disable: async (name) => (await plugins()).enablePackage(engine, name, false),
    remove: async (name, options) =>
      (await import('../packages/remove.ts')).removeOnce(engine, name, options),
    sync: async (options) => (await import('../packages/sync.ts')).syncProject(engine, options),
    list: async () => (await plugins()).listPackages(engine),
    config: async (name, change) => (await plugins()).configurePackage(engine, name, change),
  };
}
