import type { PinnedPackage } from '@farero/plugins';
import {
  checkBinding,
  checkDeclaredRivals,
  describeRole,
  parseSelector,
  resolveRoles,
  type RoleContext,
  type RoleProblem,
} from '@farero/roles';
import type { Settings } from '@farero/store';
import type { Catalog } from '../catalog/catalog.ts';
import { workflowsInSettings, workflowsOf, type Workflow } from '../catalog/templates.ts';
import { SIMULATE } from '../roles/assign-models.ts';
import { listSelectors, roleContext } from '../roles/role-context.ts';
import { findMissingRoles } from './missing-roles.ts';

/** The problems that the settings' bindings, model lists and templates would cause in a plan. */
export function findConflicts({ packages, offers, settings }: Catalog): RoleProblem[] {
  const workflows = [...packages.flatMap(workflowsOf), ...workflowsInSettings(settings)];
  const real = { ...roleContext(packages, offers, settings), unmet: () => undefined };
  // Two roles that list the same model conflict on any machine, so `SIMULATE` is added to accept every name. The real
  // providers come first, since they know makers and aliases that a name does not show.
  const byName = { ...real, providers: [...offers, SIMULATE] };
  const problems = [
    // A local role of another file may well share its name with a role that comes with farero.
    ...findMissingRoles(
      packages.filter(({ bundled }) => !bundled),
      settings,
    ),
    ...checkBindings(byName, settings),
    ...listSelectors(byName).flatMap((selector) => checkDeclaredRivals(byName, selector)),
    ...checkTemplates(byName, settings, packages),
    ...workflows.flatMap((workflow) => [real, byName].flatMap((context) => checkWorkflow(context, workflow))),
    ...(offers.length === 0 ? [] : checkSavedLists(real)),
  ];
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}

export function newConflicts(problems: RoleProblem[], ...known: RoleProblem[][]): RoleProblem[] {
  const keys = new Set(known.flat().map(keyOf));
  return problems.filter((problem) => !keys.has(keyOf(problem)));
}

function keyOf({ code, roles }: RoleProblem): string {
  return JSON.stringify([code, ...roles.toSorted()]);
}

function checkBindings(context: RoleContext, { user, project }: Settings): RoleProblem[] {
  return [user, project]
    .flatMap(({ bindings = {} }) => Object.entries(bindings))
    .flatMap(([selector, local]) =>
      context.packageRoles.has(selector) ? checkBinding(context, selector, local) : [],
    );
}

/** Skips the roles of a package that is not installed yet. */
function checkTemplates(
  context: RoleContext,
  settings: Settings,
  packages: readonly PinnedPackage[],
): RoleProblem[] {
  const known = new Set([undefined, ...packages.map(({ name }) => name)]);
  const defined = new Set(listSelectors(context));
  return workflowsInSettings(settings).flatMap(({ name, selectors }) =>
    selectors
      .filter((selector) => known.has(parseSelector(selector).package) && !defined.has(selector))
      .map((selector): RoleProblem => ({
        code: 'missing-role',
        roles: [selector],
        message: `The template ${name} lists ${selector}, which would not exist.`,
        hint: `Take it out of workflows.${name} first.`,
      })),
  );
}

/** Leaves out roles that cannot run at all, whose own problem would hide a conflict between the rest. */
function checkWorkflow(context: RoleContext, { selectors: all }: Workflow): RoleProblem[] {
  const defined = new Set(listSelectors(context));
  const selectors = all.filter(
    (selector) => defined.has(selector) && describeRole(context, selector).available,
  );
  const resolution = selectors.length > 1 ? resolveRoles(context, { selectors }) : undefined;
  if (resolution?.ok !== false) return [];
  return resolution.problems.filter(({ code }) => code !== 'root-cannot-delegate' || selectors[0] === all[0]);
}

/**
 * Saved models must be available here. A project's are exempt, since teammates' providers differ, unless the role
 * requires one provider.
 */
function checkSavedLists(context: RoleContext): RoleProblem[] {
  return listSelectors(context).flatMap((selector) => {
    const { modelsFrom, provider, problems } = describeRole(context, selector);
    const mustWorkHere = modelsFrom === 'user' || (modelsFrom === 'project' && provider !== undefined);
    return mustWorkHere ? problems.filter(({ code }) => code === 'no-model') : [];
  });
}
