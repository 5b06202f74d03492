import { FareroError, quote, suggest } from '@farero/base';
import { digestPackage, loadPackage } from '@farero/manifest';
import {
  findInstallation,
  findRevision,
  listInstallations,
  type Installation,
  type Revision,
} from '@farero/store';
import type { PluginContext } from './context.ts';
import type { PinnedPackage } from './pinned-package.ts';
import { skillSourceCommitOf } from './sources/skill-source-commit.ts';

export interface OpenedPackages {
  packages: PinnedPackage[];
  damaged: { name: string; error: FareroError }[];
}

/** What is installed, by name. It reads no package's files. */
export function listPackages({ database }: PluginContext): Installation[] {
  return listInstallations(database);
}

/** An installed package, with its files checked against its digest. */
export async function openPackage(context: PluginContext, name: string): Promise<PinnedPackage> {
  return verified(await openInstallation(context, requireInstallation(context, name)));
}

/** Any stored revision, installed or not, with its files checked against its digest. */
export async function openRevision(context: PluginContext, digest: string): Promise<PinnedPackage> {
  return verified(await load(requireRevision(context, digest)));
}

/** Every installed package, for listings: to stay quick it reads their declarations and hashes nothing. */
export async function openAllPackages(context: PluginContext): Promise<OpenedPackages> {
  const opened: OpenedPackages = { packages: [], damaged: [] };
  for (const installation of listPackages(context)) {
    try {
      opened.packages.push(await openInstallation(context, installation));
    } catch (error) {
      if (!(error instanceof FareroError) || error.code !== 'revision-damaged') throw error;
      opened.damaged.push({ name: installation.name, error });
    }
  }
  return opened;
}

export function requireInstallation(context: PluginContext, name: string): Installation {
  const installation = findInstallation(context.database, name);
  if (installation !== undefined) return installation;
  const names = listPackages(context).map((installed) => installed.name);
  throw new FareroError('usage', 'unknown-package', `No package named ${quote(name)} is installed.`, {
    hint: suggest(name, names, 'Install one: farero plugins install SOURCE'),
  });
}

export async function openInstallation(
  context: PluginContext,
  { digest, source }: Installation,
): Promise<PinnedPackage> {
  return load({ ...requireRevision(context, digest), source });
}

export async function isIntact(folder: string, digest: string): Promise<boolean> {
  try {
    return (await digestPackage(folder)) === digest;
  } catch (error) {
    if (error instanceof FareroError) return false;
    throw error;
  }
}

function requireRevision({ home, database }: PluginContext, digest: string): Revision {
  const revision = findRevision(home, database, digest);
  if (revision !== undefined) return revision;
  throw new FareroError(
    'usage',
    'unknown-revision',
    `No revision ${quote(digest)} is stored in ${home.folder}.`,
    {
      hint: 'See the installed ones: farero plugins list',
    },
  );
}

async function load(revision: Revision): Promise<PinnedPackage> {
  try {
    return {
      ...revision,
      package: await loadPackage(revision.folder),
      skillSourceCommit: await skillSourceCommitOf(revision.folder),
    };
  } catch (error) {
    throw error instanceof FareroError ? damaged(revision, error.message) : error;
  }
}

async function verified(pinned: PinnedPackage): Promise<PinnedPackage> {
  if (await isIntact(pinned.folder, pinned.digest)) return pinned;
  throw damaged(pinned, 'Its files no longer match its digest.');
}

function damaged({ name, folder, source }: Revision, cause: string): FareroError {
  return new FareroError(
    'unavailable',
    'revision-damaged',
    `The stored copy of ${name} in ${folder} is damaged. ${cause}`,
    {
      hint: `Installing the same files again repairs it. They came from ${source}.`,
    },
  );
}
