import { findInstallation, loadSettings } from '@farero/store';
import { reviewAgainst } from './approve.ts';
import type { PluginContext } from '../context.ts';
import { openRevision } from '../revisions/open-revision.ts';
import { withPinnedSnapshot } from '../pins/pinned-snapshot.ts';
import { pinOf } from '../pins/pins.ts';
import type { Review } from './review.ts';
import { withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { storedSnapshot } from '../sources/stored-snapshot.ts';
import { sweepRevisions } from '../revisions/sweep.ts';

/**
 * The review of a package that is pinned or installed under this name, or else of a source. It approves nothing.
 * The files are held for a day, so that installing their digest gets exactly what was read.
 */
export async function inspectPackage(
  context: PluginContext,
  given: string,
  { sha256 }: { sha256?: string } = {},
): Promise<Review> {
  const { home, cwd, database } = context;
  const settings = await loadSettings(home, cwd);
  const inspect = async (snapshot: Snapshot): Promise<Review> => {
    const { name } = snapshot.staged;
    const current = pinOf(settings, name) ?? findInstallation(database, name);
    const review = await reviewAgainst(context, snapshot, current?.digest);
    await snapshot.keep();
    await sweepRevisions(context);
    return review;
  };

  if (sha256 === undefined) {
    const [pin, installed] = [pinOf(settings, given), findInstallation(database, given)];
    if (pin && settings.projectFile)
      return withPinnedSnapshot(context, settings.projectFile, [given, pin], inspect);
    if (installed) {
      const stored = { ...(await openRevision(context, installed.digest)), source: installed.source };
      return inspect(await storedSnapshot(context, stored));
    }
  }
  return withSnapshot(context, given, { sha256 }, inspect);
}
