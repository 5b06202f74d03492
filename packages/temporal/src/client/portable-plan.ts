import path from 'node:path';
import { FareroError, isWithin } from '@farero/base';
import { bundledFolder } from '@farero/plugins';
import { findRemote, realPathOf } from '@farero/sandbox';
import { findRevision, type Engine } from '@farero/store';
import type { Plan, PlanPackage } from '@farero/workflows';
import { BUNDLED, FETCHABLE } from '../protocol.ts';

/** Makes a plan that any worker can run, or refuses one that needs this machine. */
export async function portablePlan(engine: Engine, plan: Plan): Promise<Plan> {
  const remote = await findRemote(plan.workspace);
  const packages = plan.packages.map((pinned) => ({ ...pinned, source: sourceOf(engine, plan, pinned) }));
  // Each worker's own settings decide what its sandboxes allow.
  const grants = { readable: [], writable: [], hosts: [], passEnv: [], providers: {} };
  return { ...plan, ...grants, packages, workspace: { ...plan.workspace, remote } };
}

function sourceOf(
  { home, database }: Engine,
  { workspace }: Plan,
  { name, source, revision }: PlanPackage,
): string {
  const known = [source, findRevision(home, database, revision)?.source ?? ''];
  const fetchable = known.find((candidate) => FETCHABLE.test(candidate));
  if (fetchable !== undefined) return fetchable;
  if (source === bundledFolder(name)) return BUNDLED;

  const [root = '', real] = [workspace.root, realPathOf(path.resolve(source))];
  if (real !== undefined && isWithin(root, real)) return `./${path.relative(root, real)}`;
  throw new FareroError(
    'refused',
    'source-not-shared',
    `${name} comes from ${source}, which workers cannot read.`,
    {
      hint: 'Commit the package to this repository, or install it from a github: or https: source.',
    },
  );
}
