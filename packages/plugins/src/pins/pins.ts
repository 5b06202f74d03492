import { FareroError, own, quote } from '@farero/base';
import {
  approvedRevisions,
  findRevision,
  type Engine,
  type ProjectSettings,
  type Settings,
} from '@farero/store';

/** The revision that a project file names for a package. */
export type Pin = NonNullable<ProjectSettings['plugins']>[string];

export function pinOf({ project }: Settings, name: string): Pin | undefined {
  return own(project.plugins, name);
}

export function requirePin(settings: Settings, name: string): Pin {
  const pin = pinOf(settings, name);
  if (pin !== undefined) return pin;
  const place = settings.projectFile ?? 'This folder has no farero.json, and so it';
  throw new FareroError('usage', 'not-pinned', `${place} pins no package named ${quote(name)}.`, {
    hint: 'Leave out --project, or pin one: farero plugins install SOURCE --project',
  });
}

/** Why a pin cannot be used yet. Anyone can write a project file, so the user must approve each pinned revision. */
export function pinProblem(
  { home, database }: Engine,
  settings: Settings,
  name: string,
  { digest }: Pin,
): FareroError | undefined {
  if (approvedRevisions(database, name).includes(digest)) return undefined;
  const stored = findRevision(home, database, digest);
  if (stored !== undefined && stored.name !== name) return misnamedPin(name, stored.name);
  const fault = stored === undefined ? 'is not installed' : 'you have not approved';
  return new FareroError(
    'refused',
    'pin-not-synced',
    `${settings.projectFile ?? 'The project file'} pins ${name} at ${digest}, which ${fault}.`,
    { hint: `Review and install it: ${syncCommand(settings)}` },
  );
}

export function misnamedPin(name: string, actual: string): FareroError {
  return new FareroError('refused', 'pin-mismatch', `The pin for ${name} is a revision of ${actual}.`, {
    hint: `Rename its key to ${actual} in the project file.`,
  });
}

/** A project file that was read from a commit is named `COMMIT:PATH`. */
export function syncCommand({ projectFile = '' }: Settings): string {
  const commit = /^[0-9a-f]{40,}(?=:)/.exec(projectFile)?.[0];
  return `farero plugins sync${commit === undefined ? '' : ` --project-ref ${commit}`}`;
}
