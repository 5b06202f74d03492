import { FareroError } from '@farero/base';
import {
  rollBackPackage,
  updatePackage,
  type Installed,
  type PackageListing,
  type Replacement,
  type UpdateOptions,
} from '@farero/plugins';
import { withAgentFiles, type Engine } from '@farero/store';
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
  const here = await readCatalog(engine);
  const settings = withAgentFiles(change.settings, here.agentFiles);
  const { user, project } = settings;
  // The catalog may hold the project's pin of this package, or nothing if it is disabled.
  const others = here.packages.filter(({ name }) => name !== next.name);
  const catalog = { ...here, settings, packages: current ? [...others, current] : others };
  const packages = [...others, next];
  // Problems that the new revision has with no saved choices must not block the update.
  const ofPackage = findConflicts({ ...catalog, packages, settings: { user: {}, project: {} } });
  // Each file must also be valid alone, as in `saveChoices`.
  const problems = [settings, { user, project: {} }, { user: {}, project }].flatMap((files) =>
    newConflicts(
      findConflicts({ ...catalog, packages, settings: files }),
      findConflicts({ ...catalog, settings: files }),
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
