import { openAllPackages, type PinnedPackage } from '@farero/plugins';
import type { RoleContext } from '@farero/roles';
import { loadSettings, type Settings } from '@farero/store';
import type { Engine } from '../engine.ts';
import type { Offer } from '../providers/offers.ts';
import { offersFor } from './casting.ts';
import { roleContext } from './role-context.ts';

/** Every installed package, provider and setting: what listings show, and saved choices are judged against. */
export interface World {
  packages: readonly PinnedPackage[];
  offers: readonly Offer[];
  settings: Settings;
}

/** `models` are choices about to be saved, which may name the `offline` agent. */
export async function readWorld(engine: Engine, models: string[] = []): Promise<World> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const [{ packages }, offers] = await Promise.all([
    openAllPackages(engine),
    offersFor(engine, settings, models),
  ]);
  return { packages, offers, settings };
}

export function contextOf({ packages, offers, settings }: World): RoleContext {
  return roleContext(packages, offers, settings);
}
