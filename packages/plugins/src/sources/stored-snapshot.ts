import { validatePackage } from '@farero/manifest';
import { holdRevision } from '@farero/store';
import type { PluginContext } from '../context.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { Snapshot } from './snapshot.ts';

/** A revision that is in the store already, for a review that copies nothing. */
export async function storedSnapshot({ database }: PluginContext, staged: PinnedPackage): Promise<Snapshot> {
  const { diagnostics } = await validatePackage(staged.folder);
  const keep = (): Promise<PinnedPackage> => {
    holdRevision(database, staged.digest);
    return Promise.resolve(staged);
  };
  return { staged, pinnedSource: staged.source, diagnostics, keep };
}
