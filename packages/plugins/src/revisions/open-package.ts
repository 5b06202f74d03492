import { FareroError, hasCode } from '@farero/base';
import { isEnabled, loadSettings, type Engine, type Settings } from '@farero/store';
import { syncCommand } from '../pins/pins.ts';
import { BUNDLED_PACKAGES, readBundled, storeBundled } from './bundled.ts';
import { listCurrentPackages, requireCurrentPackage, usesBundled, type PackageListing } from './current.ts';
import { loadRevision, requireRevision, verifyDigest } from './open-revision.ts';
import type { PinnedPackage } from './pinned-package.ts';

export interface OpenedPackages {
  packages: PinnedPackage[];
  damaged: { name: string; error: FareroError }[];
  /** Disabled packages, which have `pinned`, and pins that are not synced. */
  withheld: { name: string; error: FareroError; pinned?: PinnedPackage }[];
}

/**
 * Opens a package's current revision, and checks its files against its digest. Refuses a disabled package. Pins come
 * from `given`, or else from the working folder's settings.
 */
export async function openPackage(engine: Engine, name: string, given?: Settings): Promise<PinnedPackage> {
  const settings = given ?? (await loadSettings(engine.home, engine.cwd));
  const listing = usesBundled(engine, settings, name)
    ? undefined
    : requireCurrentPackage(engine, settings, name);
  refuseDisabled(engine, name);
  if (listing === undefined) return storeBundled(engine, name);
  return verifyDigest(engine, await openListing(engine, settings, listing), repairHint(settings, listing));
}

/** Opens every current package for a listing, the bundled ones last. To stay quick, it checks no digests. */
export async function openAllPackages(engine: Engine, given?: Settings): Promise<OpenedPackages> {
  const settings = given ?? (await loadSettings(engine.home, engine.cwd));
  const opened: OpenedPackages = { packages: [], damaged: [], withheld: [] };
  const listings = new Map(listCurrentPackages(engine, settings).map((listing) => [listing.name, listing]));
  for (const name of new Set([...listings.keys(), ...BUNDLED_PACKAGES])) {
    const listing = listings.get(name);
    const problem = listing?.problem;
    try {
      const pinned = await (listing ? openListing(engine, settings, listing) : readBundled(engine, name));
      if (isEnabled(engine.database, name)) opened.packages.push(pinned);
      else opened.withheld.push({ name, error: disabled(name), pinned });
    } catch (error) {
      if (hasCode(error, 'revision-removed')) continue;
      if (!(error instanceof FareroError) || (!problem && error.code !== 'revision-damaged')) throw error;
      (problem ? opened.withheld : opened.damaged).push({ name, error });
    }
  }
  return opened;
}

/** Opens a package, even a disabled one, to set its configuration or keys. */
export async function openUnverified(engine: Engine, name: string, given?: Settings): Promise<PinnedPackage> {
  const settings = given ?? (await loadSettings(engine.home, engine.cwd));
  if (usesBundled(engine, settings, name)) return readBundled(engine, name);
  return openListing(engine, settings, requireCurrentPackage(engine, settings, name));
}

async function openListing(
  engine: Engine,
  settings: Settings,
  listing: PackageListing,
): Promise<PinnedPackage> {
  const { digest, source, problem } = listing;
  if (problem) throw new FareroError('refused', problem.code, problem.message, { hint: problem.hint });
  return loadRevision(engine, { ...requireRevision(engine, digest), source }, repairHint(settings, listing));
}

export function refuseDisabled({ database }: Engine, name: string): void {
  if (!isEnabled(database, name)) throw disabled(name);
}

function repairHint(settings: Settings, { pinnedBy }: PackageListing): string | undefined {
  return pinnedBy === undefined ? undefined : `Fetch it again: ${syncCommand(settings)}`;
}

function disabled(name: string): FareroError {
  return new FareroError('refused', 'package-disabled', `${name} is disabled.`, {
    hint: `Enable it: farero plugins enable ${name}`,
  });
}
