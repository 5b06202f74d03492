import { FareroError, quote, suggest } from '@farero/base';
import {
  findInstallation,
  findRevision,
  isEnabled,
  listInstallations,
  type Installation,
  type Settings,
} from '@farero/store';
import type { PluginContext } from '../context.ts';
import { pinOf, pinProblem } from '../pins/pins.ts';

type Times = 'installedAt' | 'updatedAt';

/** The revision that a name stands for in one folder: the project's pin, else the user's installation. */
export interface PackageListing extends Omit<Installation, Times>, Partial<Pick<Installation, Times>> {
  /** The package's title. Only `list` gives it. */
  displayName?: string;
  /** The project file that pins it. */
  pinnedBy?: string;
  /** Why the pin cannot be used yet. */
  problem?: Pick<FareroError, 'code' | 'message' | 'hint'>;
}

/** By name. It reads no package's files. */
export function listCurrentPackages(context: PluginContext, settings: Settings): PackageListing[] {
  const installed = listInstallations(context.database).map(({ name }) => name);
  const names = new Set([...installed, ...Object.keys(settings.project.plugins ?? {})]);
  return [...names].sort().flatMap((name) => findCurrentPackage(context, settings, name) ?? []);
}

function findCurrentPackage(
  context: PluginContext,
  settings: Settings,
  name: string,
): PackageListing | undefined {
  const { home, database } = context;
  const pin = pinOf(settings, name);
  if (pin === undefined) return findInstallation(database, name);
  const problem = pinProblem(context, settings, name, pin);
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

export function requireCurrentPackage(
  context: PluginContext,
  settings: Settings,
  name: string,
): PackageListing {
  const listing = findCurrentPackage(context, settings, name);
  if (listing !== undefined) return listing;
  throw unknownPackage(name, listCurrentPackages(context, settings));
}

export function unknownPackage(name: string, known: readonly { name: string }[]): FareroError {
  const names = known.map((other) => other.name);
  return new FareroError('usage', 'unknown-package', `No package named ${quote(name)} is installed.`, {
    hint: suggest(name, names, 'Install one: farero plugins install SOURCE'),
  });
}
