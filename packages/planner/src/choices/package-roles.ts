import { FareroError, own, suggest } from '@farero/base';
import { describeRole, proposeModels } from '@farero/roles';
import { settingsFileFor, type Engine, type SettingsEdit, type SettingsKind } from '@farero/store';
import { contextOf, readCatalog } from '../catalog/catalog.ts';
import { listSelectors, requireRoleAmong, toRefusal } from '../roles/role-context.ts';
import { pathOfModels, planBindingEdit, planModelsEdit } from './role-edits.ts';
import { bindingSetting, modelsSetting } from './role-settings.ts';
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
  const { catalog, selector, edit } = await planModelsEdit(engine, name, models, options);
  const file = await saveChoices(engine, catalog, options, [edit], [selector]);
  const saved = await describeSaved(engine, file, [selector]);
  return noteOverride(engine, saved, options, ['modelsFrom']);
}

export async function bindRole(
  engine: Engine,
  name: string,
  local: string,
  options: SaveOptions,
): Promise<SavedRoles> {
  const { catalog, selector, edit } = await planBindingEdit(engine, name, local, options);
  const file = await saveChoices(engine, catalog, options, [edit], [selector]);
  const saved = await describeSaved(engine, file, [selector]);
  // The project's role of that name hides the user's, and is the one that is bound here.
  const isHidden = !options.project && own(catalog.settings.project.roles, local) !== undefined;
  if (isHidden) return { ...saved, decidedBy: await settingsFileFor(engine.home, engine.cwd, 'project') };
  return noteOverride(engine, saved, options, ['boundAt']);
}

export async function resetRole(engine: Engine, name: string, options: SaveOptions): Promise<SavedRoles> {
  const catalog = await readCatalog(engine);
  const { settings } = catalog;
  const { bindings, models } = settings[settingsKindOf(options)];
  const other = options.project ? 'user' : 'project';
  // A choice can outlive its role, and must stay removable.
  const selectors = new Set([
    ...listSelectors(contextOf(catalog)),
    ...Object.keys({ ...bindings, ...models }),
  ]);
  const selector = requireRoleAmong(name, [...selectors], catalog.packages);
  const hasChoice = (kind: SettingsKind): boolean =>
    (bindingSetting(settings, selector)[kind] ??
      own(settings[kind].models, selector) ??
      modelsSetting(settings, selector)[kind]) !== undefined;
  const edits: SettingsEdit[] = [
    { path: ['bindings', selector], value: undefined },
    { path: pathOfModels(settings, selector, options), value: undefined },
  ];
  const file = hasChoice(settingsKindOf(options))
    ? await saveChoices(engine, catalog, options, edits)
    : undefined;
  const saved = await describeSaved(engine, file, [selector]);
  return hasChoice(other)
    ? { ...saved, decidedBy: await settingsFileFor(engine.home, engine.cwd, other) }
    : saved;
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
