import { listDirectories, type Engine } from '@farero/store';
import type { Plugins } from '../api/plugins.ts';

export function openPlugins(engine: Engine): Plugins {
  return {
    inspect: async (source, options) =>
      (await import('@farero/plugins')).inspectPackage(engine, source, options),
    install: async (source, options) =>
      (await import('@farero/plugins')).installPackage(engine, source, options),
    update: async (name, options) =>
      (await import('@farero/planner')).updateKeepingChoices(engine, name, options),
    rollback: async (name) => (await import('@farero/planner')).rollBackKeepingChoices(engine, name),
    enable: async (name) => (await import('@farero/plugins')).enablePackage(engine, name, true),
    disable: async (name) => (await import('@farero/plugins')).enablePackage(engine, name, false),
    remove: async (name, options) => (await import('@farero/plugins')).removePackage(engine, name, options),
    sync: async (options) => (await import('@farero/plugins')).syncProject(engine, options),
    list: async () => (await import('@farero/plugins')).listPackages(engine),
    config: async (name, change) => (await import('@farero/plugins')).configurePackage(engine, name, change),
    run: async (name, command, options = {}) =>
      (await import('@farero/plugins')).runCommand(engine, name, command, options),
    guide: async (request = {}) => (await import('@farero/plugins')).readOwnGuide(engine, request),
    keys: {
      list: async (name) => (await import('@farero/plugins')).listPackageKeys(engine, name),
      describe: async (name, key) => (await import('@farero/plugins')).chooseKey(engine, name, key),
      set: async (name, key, value) => (await import('@farero/plugins')).setKey(engine, name, key, value),
      unset: async (name, key) => (await import('@farero/plugins')).unsetKey(engine, name, key),
    },
    search: async (text) => (await import('@farero/plugins')).searchDirectories(engine, text),
    directories: {
      add: async (directory) => (await import('@farero/plugins')).addDirectory(engine, directory),
      remove: async (name) => (await import('@farero/plugins')).removeDirectory(engine, name),
      list: async () => Promise.resolve(listDirectories(engine.database)),
    },
  };
}
