import type { Diagnostic } from '@farero/base';
import { invalidPackage, snapshotPackage } from '@farero/manifest';
import { explainStoreFailure, placeRevision, withStagingFolder } from '@farero/store';
import type { PluginContext } from './context.ts';
import { isIntact } from './open.ts';
import type { PinnedPackage } from './pinned-package.ts';
import { resolveSource } from './source.ts';

/** A private, valid copy of a source. What is reviewed is what is kept, whatever happens to the source meanwhile. */
export interface Snapshot {
  /** Its folder is temporary. */
  staged: PinnedPackage;
  diagnostics: Diagnostic[];
  /** Stores it as a revision. */
  keep: () => Promise<PinnedPackage>;
}

export interface SourceOptions {
  /** Of an archive, in hex. */
  sha256?: string;
  /** Where to fetch a `skillSource` at. By default, at the tip of its branch. */
  skillSourceCommit?: string;
}

/** Stores a source as a revision without installing it. */
export function snapshotSource(context: PluginContext, source: string): Promise<PinnedPackage> {
  return withSnapshot(context, source, ({ keep }) => keep());
}

/** Nothing is left of the snapshot unless `work` keeps it. */
export async function withSnapshot<T>(
  context: PluginContext,
  given: string,
  work: (snapshot: Snapshot) => Promise<T>,
  _options: SourceOptions = {},
): Promise<T> {
  const { home, database } = context;
  const source = await resolveSource(context, given);
  return withStagingFolder(home, async (folder) => {
    const report = await snapshotPackage(source, folder).catch((error: unknown) => {
      throw explainStoreFailure(home.scratch, error);
    });
    const { package: pack, digest, diagnostics } = report;
    if (pack === undefined || digest === undefined)
      throw invalidPackage(diagnostics, `The package in ${source}`);

    const staged = { name: pack.name, version: pack.version, digest, source, folder, package: pack };
    const keep = async (): Promise<PinnedPackage> => ({
      ...staged,
      folder: await placeRevision(home, database, staged, (existing) => isIntact(existing, digest)),
    });
    return work({ staged, diagnostics, keep });
  });
}
