// What a person has outside any run: the installed packages, as they are configured now.
import { FareroError } from '@farero/base';
import {
  keyChecker,
  openAllPackages,
  openPackage,
  PERSON,
  readGuide,
  resolveConfig,
  type Caller,
  type Guide,
  type GuidePackage,
  type GuideRequest,
} from '@farero/plugins';
import { loadSettings } from '@farero/store';
import type { Engine } from '../engine.ts';

export function personOf(engine: Engine): Caller {
  return { ...PERSON, hasKey: keyChecker(engine) };
}

export async function openConfigured(engine: Engine, name: string): Promise<GuidePackage> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const pinned = await openPackage(engine, name);
  try {
    return { pinned, config: resolveConfig(pinned, settings) };
  } catch (error) {
    if (error instanceof FareroError) return { pinned, config: {}, configProblem: error };
    throw error;
  }
}

export async function readOwnGuide(engine: Engine, request: GuideRequest): Promise<Guide> {
  return readGuide(await packagesFor(engine, request), request, personOf(engine));
}

/** A package whose text is to be read is checked against its digest. A list needs no such work. */
async function packagesFor(engine: Engine, { plugin, skill }: GuideRequest): Promise<GuidePackage[]> {
  if (plugin !== undefined) return [await openConfigured(engine, plugin)];
  const { packages } = await openAllPackages(engine);
  const only = skill !== undefined && packages.length === 1 ? packages[0] : undefined;
  return only
    ? [await openConfigured(engine, only.name)]
    : packages.map((pinned) => ({ pinned, config: {} }));
}
