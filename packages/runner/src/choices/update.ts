import { FareroError } from '@farero/base';
import type { Package } from '@farero/manifest';
import { updatePackage, type Installed, type UpdateOptions } from '@farero/plugins';
import type { Engine } from '../engine.ts';
import { toRefusal } from '../planning/role-context.ts';
import { readWorld } from '../planning/world.ts';
import { findConflicts, newConflicts } from './conflicts.ts';

/** Updates a package, unless the new revision would not suit the choices saved for it. */
export function updateKeepingChoices(
  engine: Engine,
  name: string,
  options: Omit<UpdateOptions, 'check'>,
): Promise<Installed> {
  return updatePackage(engine, name, { ...options, check: (next) => checkChoices(engine, next) });
}

async function checkChoices(engine: Engine, next: Package): Promise<void> {
  const world = await readWorld(engine);
  const { user, project } = world.settings;
  const packages = world.packages.map((pinned) =>
    pinned.name === next.name ? { ...pinned, package: next } : pinned,
  );
  // What the package cannot do with no choice saved is not the fault of a choice.
  const ofPackage = findConflicts({ ...world, packages, settings: { user: {}, project: {} } });
  // Each file must also hold alone: the project's for a teammate, and the user's in another project.
  const problems = [world.settings, { user, project: {} }, { user: {}, project }].flatMap((settings) =>
    newConflicts(
      findConflicts({ ...world, packages, settings }),
      findConflicts({ ...world, settings }),
      ofPackage,
    ),
  );
  if (problems.length === 0) return;

  const unique = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  const message = [
    `${next.name} was not updated, because the new revision conflicts with saved choices.`,
    ...unique.map((problem) => problem.message),
  ];
  throw new FareroError('refused', 'update-conflict', message.join('\n'), {
    hint: toRefusal(unique).hint,
    details: { problems: unique },
  });
}
