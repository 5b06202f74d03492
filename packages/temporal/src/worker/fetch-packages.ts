import path from 'node:path';
import { FareroError, hasCode, isWithin } from '@farero/base';
import { openRevision, snapshotSource, type GuidePackage, type PinnedPackage } from '@farero/plugins';
import { realPathOf } from '@farero/sandbox';
import { pinRevisions, type Engine } from '@farero/store';
import type { Plan, PlanPackage } from '@farero/workflows';
import { FETCHABLE } from '../protocol.ts';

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
  const inside = source.startsWith('./') ? realPathOf(path.join(root, source)) : undefined;
  const given = FETCHABLE.test(source)
    ? source
    : inside && isWithin(realPathOf(root) ?? root, inside) && inside;
  const pinned = given ? await snapshotSource(engine, given, { skillSourceCommit }) : undefined;
  if (pinned?.digest === revision) return pinned;
  throw new FareroError('refused', 'pin-mismatch', `${source} does not hold ${name} at ${revision}.`, {
    hint: 'Commit and push all files of the package, update the installed copy, and start a new run.',
  });
}
