import { loadPackage } from '@farero/agent-files';
import { FareroError, hasCode, quote } from '@farero/base';
import { digestPackage } from '@farero/manifest';
import { findRevision, revisionRemoved, type Engine, type Revision } from '@farero/store';
import { findDataOwner } from '../data/data-owner.ts';
import { readSkillSourceCommit } from '../sources/skill-source-commit.ts';
import type { PinnedPackage } from './pinned-package.ts';

/** Any stored revision, installed or not, with its files checked against its digest. */
export async function openRevision(engine: Engine, digest: string): Promise<PinnedPackage> {
  return verifyDigest(engine, await loadRevision(engine, requireRevision(engine, digest)));
}

/** As `openRevision`, but undefined if the revision is missing or damaged. */
export function findIntact(engine: Engine, digest: string): Promise<PinnedPackage | undefined> {
  return openRevision(engine, digest).catch((error: unknown) => {
    if (hasCode(error, 'unknown-revision', 'revision-removed', 'revision-damaged')) return undefined;
    throw error;
  });
}

export async function isIntact(folder: string, digest: string): Promise<boolean> {
  try {
    return (await digestPackage(folder)) === digest;
  } catch (error) {
    if (error instanceof FareroError) return false;
    throw error;
  }
}

export function requireRevision({ home, database }: Engine, digest: string): Revision {
  const revision = findRevision(home, database, digest);
  if (revision !== undefined) return revision;
  throw new FareroError(
    'usage',
    'unknown-revision',
    `No revision ${quote(digest)} is stored in ${home.folder}.`,
    {
      hint: 'Store it by inspecting its source: farero plugins inspect SOURCE',
    },
  );
}

export async function loadRevision(
  engine: Engine,
  revision: Revision,
  repair?: string,
): Promise<PinnedPackage> {
  try {
    return {
      ...revision,
      owner: findDataOwner(engine.database, revision),
      package: await loadPackage(revision.folder),
      skillSourceCommit: await readSkillSourceCommit(revision.folder),
    };
  } catch (error) {
    throw error instanceof FareroError ? damagedRevision(engine, revision, error.message, repair) : error;
  }
}

export async function verifyDigest(
  engine: Engine,
  pinned: PinnedPackage,
  repair?: string,
): Promise<PinnedPackage> {
  if (await isIntact(pinned.folder, pinned.digest)) return pinned;
  throw damagedRevision(engine, pinned, 'Its files no longer match its digest.', repair);
}

function damagedRevision(
  { home, database }: Engine,
  { name, digest, folder, source }: Revision,
  cause: string,
  repair?: string,
): FareroError {
  if (findRevision(home, database, digest) === undefined) return revisionRemoved(name, digest);
  return new FareroError(
    'unavailable',
    'revision-damaged',
    `The stored copy of ${name} in ${folder} is damaged. ${cause}`,
    {
      hint: repair ?? `Installing the same files again repairs it. They came from ${source}.`,
    },
  );
}
