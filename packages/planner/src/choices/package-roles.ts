import { FareroError, own, suggest } from '@farero/base';
import { checkBinding, describeRole, isAgentFile, parseModelChoice, proposeModels } from '@farero/roles';
import type { Engine, SettingsEdit } from '@farero/store';
import { contextOf, readCatalog, readCatalogForRole } from '../catalog/catalog.ts';
import { listSelectors, refuseProblems, requireRoleAmong, toRefusal } from '../roles/role-context.ts';
import { describeSaved, saveChoices, settingsKindOf, type SavedRoles, type SaveOptions } from './save.ts';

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
  return describeSaved(engine, await saveChoices(engine, catalog, options, edits, [selector]), [selector]);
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
  if (own(catalog.settings[settingsKindOf(options)].roles, local) === undefined)
    throw inOtherFile(local, options);
  const edits: SettingsEdit[] = [{ path: ['bindings', selector], value: local }];
  return describeSaved(engine, await saveChoices(engine, catalog, options, edits, [selector]), [selector]);
}

/** A teammate has only the project's roles, and another project only the user's. */
function inOtherFile(local: string, { project }: SaveOptions): FareroError {
  const [message, hint] = !project
    ? [`${local} is this project's, and your own settings apply in every project.`, 'Add --project.']
    : isAgentFile(local)
      ? [
          `${local} is in your home folder, so your team would not have it.`,
          'Copy its file into the repository.',
        ]
      : [
          `${local} is in your own settings, so your team would not have it.`,
          `Create it in the project file: farero roles create ${local} --project`,
        ];
  return new FareroError('refused', 'invalid-binding', message, { hint });
}

export async function resetRole(engine: Engine, name: string, options: SaveOptions): Promise<SavedRoles> {
  const catalog = await readCatalog(engine);
  const { bindings, models } = catalog.settings[settingsKindOf(options)];
  // A choice can outlive its role, and must stay removable.
  const selectors = new Set([
    ...listSelectors(contextOf(catalog)),
    ...Object.keys({ ...bindings, ...models }),
  ]);
  const selector = requireRoleAmong(name, [...selectors], catalog.packages);
  if (own(bindings, selector) === undefined && own(models, selector) === undefined)
    return describeSaved(engine, undefined, [selector]);
  const edits = (['bindings', 'models'] as const).map((key): SettingsEdit => ({
    path: [key, selector],
    value: undefined,
  }));
  return describeSaved(engine, await saveChoices(engine, catalog, options, edits), [selector]);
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
