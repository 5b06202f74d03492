import { validatePackage } from '@farero/manifest';
import { holdRevision } from '@farero/store';
import type { PluginContext } from './context.ts';
import { openRevision } from './open.ts';
import type { PinnedPackage } from './pinned-package.ts';
import { withSnapshot, type Snapshot } from './snapshot.ts';

/** A revision that is in the store already, for a review that copies nothing. */
export async function storedSnapshot({ database }: PluginContext, staged: PinnedPackage): Promise<Snapshot> {
  const { diagnostics } = await validatePackage(staged.folder);
  const keep = (): Promise<PinnedPackage> => {
    holdRevision(database, staged.digest);
    return Promise.resolve(staged);
  };
  return { staged, diagnostics, keep };
}

/** `withSnapshot`, for a source that may also be the digest of a stored revision. */
export async function withSourceOrDigest<T>(
  context: PluginContext,
  source: string,
  sha256: string | undefined,
  work: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  if (sha256 !== undefined || !source.startsWith('sha256:'))
    return withSnapshot(context, source, work, { sha256 });
  return work(await storedSnapshot(context, await openRevision(context, source)));
}
