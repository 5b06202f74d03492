import type { PluginCommands } from '../api/plugin-commands.ts';
import type { Engine } from '../engine.ts';

export function openPluginCommands(_engine: Engine): PluginCommands {
  return {};
}
