// The user's access to packages outside any run, from the command line or a chat.
import { FareroError } from '@farero/base';
import { loadSettings, type Engine } from '@farero/store';
import { resolveConfig, type GuidePackage } from '../config/config.ts';
import { USER_CALLER, type Caller } from '../guide/availability.ts';
import { readGuide, type Guide, type GuideRequest } from '../guide/guide.ts';
import { keyChecker } from '../keys/keys.ts';
import { openAllPackages, openPackage } from '../revisions/open-package.ts';

export function userCallerOf(engine: Engine): Caller {
  return { ...USER_CALLER, hasKey: keyChecker(engine) };
}

export async function openConfigured(engine: Engine, name: string): Promise<GuidePackage> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const pinned = await openPackage(engine, name, settings);
  try {
    return { pinned, config: resolveConfig(pinned, settings) };
  } catch (error) {
    if (error instanceof FareroError) return { pinned, config: {}, configProblem: error };
    throw error;
  }
}

/** Checks a package against its digest before its text is read. A plain list checks nothing. */
export async function readOwnGuide(engine: Engine, request: GuideRequest): Promise<Guide> {
  const read = (packages: GuidePackage[]): Promise<Guide> =>
    readGuide(packages, request, userCallerOf(engine));
  if (request.plugin !== undefined) return read([await openConfigured(engine, request.plugin)]);
  const { packages: all, withheld, damaged } = await openAllPackages(engine);
  // The skills of the bundled packages are for their own roles, so they are given only when asked for by name.
  const packages = all.filter(({ bundled }) => !bundled);
  const only = request.skill !== undefined && packages.length === 1 ? packages[0] : undefined;
  if (only) return read([await openConfigured(engine, only.name)]);

  const guide = await read(packages.map((pinned) => ({ pinned, config: {} })));
  const unavailable = [...withheld, ...damaged].map(({ name, error }) => ({
    plugin: name,
    reason: `${error.message} ${error.hint}`,
  }));
  return unavailable.length > 0 ? { ...guide, unavailable } : guide;
}
