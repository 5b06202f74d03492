import { listInForce } from '@farero/plugins';
import { loadSettings } from '@farero/store';
import type { Plugins } from '../api/plugins.ts';
import type { Engine } from '../engine.ts';

export async function listPackages(engine: Engine): ReturnType<Plugins['list']> {
  return listInForce(engine, await loadSettings(engine.home, engine.cwd));
}
