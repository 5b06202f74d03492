import type { PluginSources } from '../api/plugin-sources.ts';
import type { Engine } from '../engine.ts';

export function openPluginSources(_engine: Engine): PluginSources {
  return {};
}
