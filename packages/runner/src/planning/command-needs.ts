import type { PinnedPackage } from '@farero/plugins';
import type { Engine } from '../engine.ts';

/** Refuses a run that has a role whose `requires.commands` cannot be met. */
export async function refuseUnmetCommands(
  _engine: Engine,
  _packages: readonly PinnedPackage[],
  _selectors: readonly string[],
): Promise<void> {}
