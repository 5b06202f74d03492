import path from 'node:path';
import { FareroError, hasCode, isWithin } from '@farero/base';
import {
  BUNDLED_PACKAGES,
  bundledFolder,
  openRevision,
  snapshotSource,
  type GuidePackage,
  type PinnedPackage,
} from '@farero/plugins';
import { realPathOf } from '@farero/sandbox';
import { pinRevisions, type Engine } from '@farero/store';
import type { Plan, PlanPackage } from '@farero/workflows';
import { BUNDLED, FETCHABLE } from '../protocol.ts';

/** `root` is a checkout at the pinned commit, for packages that are in the repository. */
export async function fetchPackages(
  engine: Engine,
  run: string,
  plan: Plan,
  root: string,
): Promise<GuidePackage[]> {
  const packages: GuidePackage[] = [];
  for (const planned of plan.packages) {
    const pinned = await openRevision(engine, planned.revision).catch((error: unknown) => {
      if (!hasCode(error, 'unknown-revision', 'revision-damaged')) throw error;
      return fetchPackage(engine, planned, root);
    });
    packages.push({ pinned, config: planned.config });
  }
  engine.database.write(() => pinRevisions(engine.database, run, plan));
  return packages;
}

async function fetchPackage(
  engine: Engine,
  { name, source, revision, skillSourceCommit }: PlanPackage,
  root: string,
): Promise<PinnedPackage> {
  const given = locateSource(name, source, root);
  const pinned = given ? await snapshotSource(engine, given, { skillSourceCommit }) : undefined;
  if (pinned?.digest === revision) return pinned;
  throw new FareroError('refused', 'pin-mismatch', `${source} does not hold ${name} at ${revision}.`, {
    hint:
      source === BUNDLED
        ? 'Use one release of farero on the workers and where runs are started.'
        : 'Commit and push all files of the package, update the installed copy, and start a new run.',
  });
}

function locateSource(name: string, source: string, root: string): string | undefined {
  if (FETCHABLE.test(source)) return source;
  if (source === BUNDLED) return BUNDLED_PACKAGES.includes(name) ? bundledFolder(name) : undefined;
  const inside = source.startsWith('./') ? realPathOf(path.join(root, source)) : undefined;
  return inside !== undefined && isWithin(realPathOf(root) ?? root, inside) ? inside : undefined;
}
