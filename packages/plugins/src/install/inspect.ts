import { existsSync } from 'node:fs';
import path from 'node:path';
import { findInstallation, loadSettings, type Engine } from '@farero/store';
import { withPinnedSnapshot } from '../pins/pinned-snapshot.ts';
import { pinOf } from '../pins/pins.ts';
import { bundledFolder } from '../revisions/bundled.ts';
import { usesBundled } from '../revisions/current.ts';
import { openRevision } from '../revisions/open-revision.ts';
import { sweepRevisions } from '../revisions/sweep.ts';
import { storedSnapshot, withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { reviewAgainst } from './approve.ts';
import type { Review } from './review.ts';

/**
 * Reviews the pinned, installed or bundled package of this name, or else a source, without approving it. The files are kept for
 * a day, so that installing their digest gets exactly what was reviewed.
 */
export async function inspectPackage(
  engine: Engine,
  given: string,
  { sha256 }: { sha256?: string } = {},
): Promise<Review> {
  const { home, cwd, database } = engine;
  const settings = await loadSettings(home, cwd);
  const inspect = async (snapshot: Snapshot): Promise<Review> => {
    const { name } = snapshot.staged;
    const current = pinOf(settings, name) ?? findInstallation(database, name);
    const review = await reviewAgainst(engine, snapshot, current?.digest);
    await snapshot.keep();
    await sweepRevisions(engine);
    return review;
  };

  if (sha256 === undefined) {
    const [pin, installed] = [pinOf(settings, given), findInstallation(database, given)];
    if (pin && settings.projectFile)
      return withPinnedSnapshot(engine, settings.projectFile, [given, pin], inspect);
    if (installed) {
      const stored = { ...(await openRevision(engine, installed.digest)), source: installed.source };
      return inspect(await storedSnapshot(engine, stored));
    }
    if (usesBundled(engine, settings, given) && !existsSync(path.resolve(cwd, given)))
      return withSnapshot(engine, bundledFolder(given), {}, inspect);
  }
  return withSnapshot(engine, given, { sha256 }, inspect);
}
