import { FareroError } from '@farero/base';
import {
  rollBackPackage,
  updatePackage,
  type Installed,
  type PackageListing,
  type Replacement,
  type UpdateOptions,
} from '@farero/plugins';
import type { Engine } from '@farero/store';
import { readCatalog } from '../catalog/catalog.ts';
import { toRefusal } from '../roles/role-context.ts';
import { findConflicts, newConflicts } from './conflicts.ts';

/** Updates a package, unless the new revision would not suit the choices saved for it. */
export function updateKeepingChoices(
  engine: Engine,
  name: string,
  options: Omit<UpdateOptions, 'check'>,
): Promise<Installed> {
  const refusal = `${name} was not updated, because the new revision conflicts with saved choices.`;
  return updatePackage(engine, name, {
    ...options,
    check: (change) => checkChoices(engine, change, refusal),
  });
}

export function rollBackKeepingChoices(engine: Engine, name: string): Promise<PackageListing> {
  const refusal = `${name} was not rolled back, because the earlier revision conflicts with saved choices.`;
  return rollBackPackage(engine, name, (change) => checkChoices(engine, change, refusal));
}

async function checkChoices(engine: Engine, change: Replacement, refusal: string): Promise<void> {
  const { next, current } = change;
  const { user, project } = change.settings;
  const here = await readCatalog(engine);
  // What the name stands for here may be a pin, or nothing while the package is disabled.
  const others = here.packages.filter(({ name }) => name !== next.name);
  const catalog = { ...here, settings: change.settings, packages: current ? [...others, current] : others };
  const packages = [...others, next];
  // What the package cannot do with no choice saved is not the fault of a choice.
  const ofPackage = findConflicts({ ...catalog, packages, settings: { user: {}, project: {} } });
  // Each file must also hold alone: the project's for a teammate, and the user's in another project.
  const problems = [catalog.settings, { user, project: {} }, { user: {}, project }].flatMap((settings) =>
    newConflicts(
      findConflicts({ ...catalog, packages, settings }),
      findConflicts({ ...catalog, settings }),
      ofPackage,
    ),
  );
  if (problems.length === 0) return;

  const unique = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  const message = [refusal, ...unique.map((problem) => problem.message)];
  throw new FareroError('refused', 'update-conflict', message.join('\n'), {
    hint: toRefusal(unique).hint,
    details: { problems: unique },
  });
}
