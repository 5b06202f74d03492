import { isRefusal } from '@farero/base';
import { askSparingly } from '@farero/providers';
import {
  describeRole,
  isAgentFile,
  type ResolvedRole,
  type RoleContext,
  type RoleDescription,
} from '@farero/roles';
import { settingsFiles, type Engine, type Setting, type SettingsKind } from '@farero/store';
import {
  bindingSetting,
  definitionSetting,
  modelsSetting,
  type RoleDefinition,
} from '../choices/role-settings.ts';
import { resolveOnOffers } from '../roles/assign-models.ts';
import { listSelectors, requireRoleAmong } from '../roles/role-context.ts';
import { readCatalogForRole, whyWithheld, type Catalog } from './catalog.ts';
import { listingContext } from './listings.ts';
import { workflowsInSettings, workflowsOf, type Workflow } from './templates.ts';

/** A role, with what each settings file says about it. */
export interface RoleDetails {
  role: RoleDescription;
  files: Record<SettingsKind, string>;
  models: Setting<string[]>;
  /** For a package's role, and for any other that a file binds by mistake. */
  binding?: Setting<string>;
  /** For a role that a settings file defines. */
  definition?: Setting<RoleDefinition>;
  /** The local roles and agent files of each file. A binding can name only those of its own. */
  locals: Record<SettingsKind, string[]>;
  templates: RoleInTemplate[];
}

/** What a template would run a role on, which independence can change, or else why it cannot start. */
type RoleInTemplate = { name: string } & (
  Pick<ResolvedRole, 'models' | 'skipped'> | { reason: string; hint?: string }
);

export async function showRoleDetails(engine: Engine, name: string): Promise<RoleDetails> {
  const catalog = await readCatalogForRole(engine, name, [], askSparingly);
  const { packages, settings } = catalog;
  const context = listingContext(engine, catalog);
  const selector = requireRoleAmong(name, listSelectors(context), packages);
  const role = describeRole(context, selector);
  const workflows = [...packages.flatMap(workflowsOf), ...workflowsInSettings(settings)];
  const isLocal = role.definedAt !== undefined;
  const binding = bindingSetting(settings, selector);
  return {
    role,
    files: await settingsFiles(engine),
    models: modelsSetting(settings, selector),
    binding: isLocal && binding.holder === undefined ? undefined : binding,
    definition: isLocal && !isAgentFile(selector) ? definitionSetting(settings, selector) : undefined,
    locals: {
      user: Object.keys(settings.user.roles ?? {}),
      project: Object.keys(settings.project.roles ?? {}),
    },
    templates: await Promise.all(
      workflows
        .filter(({ selectors }) => selectors.includes(selector))
        .map((workflow) => inTemplate(catalog, context, workflow, selector)),
    ),
  };
}

async function inTemplate(
  catalog: Catalog,
  context: RoleContext,
  { name, selectors }: Workflow,
  selector: string,
): Promise<RoleInTemplate> {
  const withheld = whyWithheld(catalog, selectors);
  if (withheld) return { name, reason: withheld.message, hint: withheld.hint };
  try {
    const { roles } = await resolveOnOffers([...catalog.offers], context, { selectors });
    const { models = [], skipped = [] } = roles.find((role) => role.selector === selector) ?? {};
    return { name, models, skipped };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { name, reason: error.message, hint: error.hint };
  }
}
