import type { loadDirectories } from '@farero/plugins';
import { listDirectories } from '@farero/store';
import type { PluginSources } from '../api/plugin-sources.ts';
import type { Engine } from '../engine.ts';

const directories: typeof loadDirectories = async () => (await import('@farero/plugins')).loadDirectories();

export function openPluginSources(engine: Engine): PluginSources {
  return {
    search: async (text) => (await directories()).searchDirectories(engine, text),
    directories: {
      add: async (directory) => (await directories()).addDirectory(engine, directory),
      remove: async (name) => (await directories()).removeDirectory(engine, name),
      list: async () => Promise.resolve(listDirectories(engine.database)),
    },
  };
}
