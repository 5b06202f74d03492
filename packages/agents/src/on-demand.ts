// Most commands start no agent, so the ACP SDK loads on first use.
import type { OfferedModel } from '@farero/roles';
import type { DiscoveryOptions } from './discover-models.ts';

/** Asks an agent which models it offers (only those in the settings, if any). Fails with a FareroError. */
export async function discoverModels(options: DiscoveryOptions): Promise<OfferedModel[]> {
  return (await import('./discover-models.ts')).discoverModels(options);
}
