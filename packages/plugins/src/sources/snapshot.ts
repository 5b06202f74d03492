import path from 'node:path';
import { snapshotPackage, validatePackage } from '@farero/agent-files';
import { FareroError, type Diagnostic } from '@farero/base';
import { invalidPackage, type PackageReport } from '@farero/manifest';
import type { CommittedFiles } from '@farero/sandbox';
import {
  explainStoreFailure,
  findRevision,
  holdRevision,
  placeRevision,
  withStagingFolder,
  type Engine,
} from '@farero/store';
import { findDataOwner } from '../data/data-owner.ts';
import { isIntact } from '../revisions/open-revision.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { fetchSource } from './fetch-source.ts';
import { fetchCommitted } from './git/committed-source.ts';
import { fetchSkills } from './git/skill-source.ts';
import { saveSkillSourceCommit } from './skill-source-commit.ts';

/** A private, valid copy of a source. What is reviewed is what is kept, whatever happens to the source meanwhile. */
export interface Snapshot {
  /** `folder` is temporary, and `source` is what `update` reads again. */
  staged: PinnedPackage;
  /** The source to record in a pin. For a directory's entry it is the archive's address, since the name can move. */
  pinnedSource: string;
  diagnostics: Diagnostic[];
  /** Stores it as a revision. */
  keep: () => Promise<PinnedPackage>;
}

export interface SourceOptions {
  /** The archive's checksum, in hex. It overrides one in the address. */
  sha256?: string;
  /** The commit to fetch a `skillSource` at. Default: the tip of its branch. */
  skillSourceCommit?: string;
  /** The folder that a relative path starts from. Default: the working folder. */
  relativeTo?: string;
  /** The source is a path in this repository, to be taken as it is in the commit. */
  at?: CommittedFiles;
}

/** Stores a source as a revision without installing it. */
export function snapshotSource(
  engine: Engine,
  source: string,
  options: SourceOptions = {},
): Promise<PinnedPackage> {
  return withSnapshot(engine, source, options, async ({ keep, pinnedSource }) => ({
    ...(await keep()),
    source: pinnedSource,
  }));
}

/** Nothing is left of the snapshot unless `work` keeps it. */
export function withSnapshot<T>(
  engine: Engine,
  given: string,
  options: SourceOptions,
  work: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const { home } = engine;
  return withStagingFolder(home, async (folder) => {
    const snapshot = await stage(engine, given, folder, options).catch((error: unknown) => {
      throw explainStoreFailure(home.scratch, error);
    });
    return work({ ...snapshot, keep: () => storeSnapshot(engine, snapshot) });
  });
}

async function stage(
  engine: Engine,
  given: string,
  folder: string,
  options: SourceOptions,
): Promise<Omit<Snapshot, 'keep'>> {
  const scratch = path.dirname(folder);
  const request = { given, scratch, sha256: options.sha256 };
  const fetched = await (options.at
    ? fetchCommitted(options.at, request)
    : fetchSource(engine, request, options.relativeTo));
  const { source, pinnedSource = source, revision } = fetched;
  const warnings = [...(fetched.diagnostics ?? [])];
  let report = requireValid(await snapshotPackage(fetched.folder, folder), source);
  let skillSourceCommit = revision?.skillSourceCommit;

  const { skillSource } = report.package;
  if (skillSource !== undefined && revision === undefined) {
    const skills = await fetchSkills(skillSource, { folder, scratch, commit: options.skillSourceCommit });
    skillSourceCommit = skills.commit;
    // Validating the copy again cannot report the files that were left out of it.
    warnings.push(...report.diagnostics.filter(({ code }) => code === 'left-out'), ...skills.diagnostics);
    report = requireValid(await validatePackage(folder), source);
  }

  const { package: pack, digest, diagnostics } = report;
  if (revision !== undefined && revision.digest !== digest) {
    throw new FareroError('refused', 'changed-meanwhile', `${fetched.folder} changed while it was read.`, {
      hint: `Install the package again from ${source}.`,
    });
  }
  const { name, version } = pack;
  const stored = findRevision(engine.home, engine.database, digest);
  const owner = findDataOwner(engine.database, stored ?? { name, source: pinnedSource });
  const approvedSource = stored?.approvedSource;
  const staged = {
    name,
    version,
    digest,
    source,
    approvedSource,
    owner,
    skillSourceCommit,
    folder,
    package: pack,
  };
  return { staged, pinnedSource, diagnostics: [...warnings, ...diagnostics] };
}

async function storeSnapshot(
  { home, database }: Engine,
  { staged, pinnedSource }: Omit<Snapshot, 'keep'>,
): Promise<PinnedPackage> {
  const revision = { ...staged, source: pinnedSource };
  const folder = await placeRevision(home, database, revision, (found) => isIntact(found, staged.digest));
  if (staged.skillSourceCommit !== undefined) await saveSkillSourceCommit(folder, staged.skillSourceCommit);
  return { ...staged, folder };
}

function requireValid(
  { package: pack, digest, diagnostics }: PackageReport,
  source: string,
): Required<Pick<PackageReport, 'package' | 'digest' | 'diagnostics'>> {
  if (pack !== undefined && digest !== undefined) return { package: pack, digest, diagnostics };
  throw invalidPackage(diagnostics, `The package in ${source}`);
}

/** Presents a stored revision as a snapshot, without copying it. */
export async function storedSnapshot({ database }: Engine, staged: PinnedPackage): Promise<Snapshot> {
  const { diagnostics } = await validatePackage(staged.folder);
  const keep = (): Promise<PinnedPackage> => {
    holdRevision(database, staged.digest);
    return Promise.resolve(staged);
  };
  return { staged, pinnedSource: staged.source, diagnostics, keep };
}
