import { FareroError, own, suggest } from '@farero/base';
import { checkBinding, describeRole, parseModelChoice, proposeModels } from '@farero/roles';
import { settingsFileFor, type Engine, type SettingsEdit } from '@farero/store';
import { contextOf, readCatalog, readCatalogForRole } from '../catalog/catalog.ts';
import { listSelectors, refuseProblems, requireRoleAmong, toRefusal } from '../roles/role-context.ts';
import { requireInSameFile } from './same-file.ts';
import {
  describeSaved,
  saveChoices,
  noteOverride,
  settingsKindOf,
  type SavedRoles,
  type SaveOptions,
} from './save.ts';

export async function setModels(
  engine: Engine,
  name: string,
  models: string[],
  options: SaveOptions,
): Promise<SavedRoles> {
  const catalog = await readCatalogForRole(engine, name, models);
  const selector = requireRoleAmong(name, listSelectors(contextOf(catalog)), catalog.packages);
  const value = models.map((text) => parseModelChoice(text, catalog.offers));
  const edits: SettingsEdit[] = [{ path: ['models', selector], value }];
  const file = await saveChoices(engine, catalog, options, edits, [selector]);
  const saved = await describeSaved(engine, file, [selector]);
  return noteOverride(engine, saved, options, ['modelsFrom']);
}

export async function bindRole(
  engine: Engine,
  name: string,
  local: string,
  options: SaveOptions,
): Promise<SavedRoles> {
  const catalog = await readCatalogForRole(engine, name);
  const context = contextOf(catalog);
  const selector = requireRoleAmong(name, [...context.packageRoles.keys()], catalog.packages);
  refuseProblems(checkBinding(context, selector, local));
  requireInSameFile(catalog.settings, local, options, 'invalid-binding');
  const edits: SettingsEdit[] = [{ path: ['bindings', selector], value: local }];
  const file = await saveChoices(engine, catalog, options, edits, [selector]);
  const saved = await describeSaved(engine, file, [selector]);
  // The project's role of that name hides the user's, and is the one that is bound here.
  const isHidden = !options.project && own(catalog.settings.project.roles, local) !== undefined;
  if (isHidden) return { ...saved, decidedBy: await settingsFileFor(engine.home, engine.cwd, 'project') };
  return noteOverride(engine, saved, options, ['boundAt']);
}

export async function resetRole(engine: Engine, name: string, options: SaveOptions): Promise<SavedRoles> {
  const catalog = await readCatalog(engine);
  const { bindings, models } = catalog.settings[settingsKindOf(options)];
  const other = options.project ? 'user' : 'project';
  // A choice can outlive its role, and must stay removable.
  const selectors = new Set([
    ...listSelectors(contextOf(catalog)),
    ...Object.keys({ ...bindings, ...models }),
  ]);
  const selector = requireRoleAmong(name, [...selectors], catalog.packages);
  const hasChoice = (own(bindings, selector) ?? own(models, selector)) !== undefined;
  const edits = (['bindings', 'models'] as const).map((key): SettingsEdit => ({
    path: [key, selector],
    value: undefined,
  }));
  const file = hasChoice ? await saveChoices(engine, catalog, options, edits) : undefined;
  const saved = await describeSaved(engine, file, [selector]);
  const { bindings: bound, models: listed } = catalog.settings[other];
  const remains = (own(bound, selector) ?? own(listed, selector)) !== undefined;
  return remains ? { ...saved, decidedBy: await settingsFileFor(engine.home, engine.cwd, other) } : saved;
}

export async function setUpPackage(engine: Engine, name: string, options: SaveOptions): Promise<SavedRoles> {
  const catalog = await readCatalog(engine);
  const names = catalog.packages.map((pinned) => pinned.name);
  if (!names.includes(name)) {
    const absent = catalog.withheld.find((other) => other.name === name);
    if (absent) throw absent.error;
    throw new FareroError('usage', 'unknown-package', `No package named ${name} is installed.`, {
      hint: suggest(name, names, 'Install one: farero plugins install SOURCE'),
    });
  }
  const context = contextOf(catalog);
  const proposal = proposeModels(context, name);
  if (!proposal.ok) throw toRefusal(proposal.problems, catalog.offers);

  const changed = proposal.roles.filter((role) => role.changed);
  const shadowed = changed.find(({ selector }) => describeRole(context, selector).modelsFrom === 'project');
  if (shadowed && !options.project) {
    throw new FareroError(
      'refused',
      'project-decides',
      `The project file chooses the models of ${shadowed.selector}, and they do not work with your providers.`,
      {
        hint: `Change it for the team: farero roles setup ${name} --project. Or for one run, with --model.`,
      },
    );
  }
  const edits = changed.map(({ selector, models }): SettingsEdit => ({
    path: ['models', selector],
    value: models,
  }));
  const file = edits.length === 0 ? undefined : await saveChoices(engine, catalog, options, edits);
  return describeSaved(
    engine,
    file,
    proposal.roles.map((role) => role.selector),
  );
}
