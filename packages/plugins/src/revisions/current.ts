import { FareroError, quote, suggest } from '@farero/base';
import { readDisplayName } from '@farero/manifest';
import {
  findInstallation,
  findRevision,
  isEnabled,
  listInstallations,
  loadSettings,
  type Engine,
  type Installation,
  type Settings,
} from '@farero/store';
import { pinOf, pinProblem } from '../pins/pins.ts';
import { BUNDLED_PACKAGES } from './bundled.ts';

type Times = 'installedAt' | 'updatedAt';

/** The current revision of a package in one folder: the project's pin, or else the user's installation. */
export interface PackageListing extends Omit<Installation, Times>, Partial<Pick<Installation, Times>> {
  /** The package's title. Only `list` gives it. */
  displayName?: string;
  /** The project file that pins it. */
  pinnedBy?: string;
  /** Why the pin cannot be used yet. */
  problem?: Pick<FareroError, 'code' | 'message' | 'hint'>;
}

/** Sorted by name. It reads no package's files. */
export function listCurrentPackages(engine: Engine, settings: Settings): PackageListing[] {
  const installed = listInstallations(engine.database).map(({ name }) => name);
  const names = new Set([...installed, ...Object.keys(settings.project.plugins ?? {})]);
  return [...names].sort().flatMap((name) => findCurrentPackage(engine, settings, name) ?? []);
}

/** The name of every package that can be opened here, those that come with farero included. */
export function listPackageNames(engine: Engine, settings: Settings): string[] {
  return [
    ...new Set([...listCurrentPackages(engine, settings).map(({ name }) => name), ...BUNDLED_PACKAGES]),
  ];
}

/** A pin or an installation hides the bundled package of its name, even when it cannot be used. */
export function usesBundled(engine: Engine, settings: Settings, name: string): boolean {
  return BUNDLED_PACKAGES.includes(name) && findCurrentPackage(engine, settings, name) === undefined;
}

function findCurrentPackage(engine: Engine, settings: Settings, name: string): PackageListing | undefined {
  const { home, database } = engine;
  const pin = pinOf(settings, name);
  if (pin === undefined) return findInstallation(database, name);
  const problem = pinProblem(engine, settings, name, pin);
  return {
    name,
    version: problem ? undefined : findRevision(home, database, pin.digest)?.version,
    digest: pin.digest,
    source: pin.source,
    enabled: isEnabled(database, name),
    pinnedBy: settings.projectFile,
    ...(problem && { problem: { code: problem.code, message: problem.message, hint: problem.hint } }),
  };
}

export function requireCurrentPackage(engine: Engine, settings: Settings, name: string): PackageListing {
  const listing = findCurrentPackage(engine, settings, name);
  if (listing !== undefined) return listing;
  throw unknownPackage(name, listCurrentPackages(engine, settings));
}

export function unknownPackage(name: string, known: readonly { name: string }[]): FareroError {
  const names = known.map((other) => other.name);
  return new FareroError('usage', 'unknown-package', `No package named ${quote(name)} is installed.`, {
    hint: suggest(name, names, 'Install one: farero plugins install SOURCE'),
  });
}

/** The current packages in the working folder, with their titles. */
export async function listPackages(engine: Engine): Promise<PackageListing[]> {
  const { home, cwd, database } = engine;
  const listings: PackageListing[] = [];
  for (const listing of listCurrentPackages(engine, await loadSettings(home, cwd))) {
    // No text of a package is shown until its pin is approved.
    const revision = listing.problem ? undefined : findRevision(home, database, listing.digest);
    const displayName = revision && (await readDisplayName(revision.folder));
    listings.push(displayName === undefined ? listing : { ...listing, displayName });
  }
  return listings;
}
