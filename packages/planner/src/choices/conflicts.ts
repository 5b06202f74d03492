import type { PinnedPackage } from '@farero/plugins';
import {
  checkBinding,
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

/** What planning would refuse for the sake of a binding, a model list or a template in the settings. */
export function findConflicts({ packages, offers, settings }: Catalog): RoleProblem[] {
  const workflows = [...packages.flatMap(workflowsOf), ...workflowsInSettings(settings)];
  const real = { ...roleContext(packages, offers, settings), unmet: () => undefined };
  // Lists that overlap by name conflict for everyone, whichever providers this machine has.
  // Its own come first, since they declare makers and aliases that a name does not tell.
  const byName = { ...real, providers: [...offers, SIMULATE] };
  const problems = [
    ...findMissingRoles(packages, settings),
    ...checkBindings(byName, settings),
    ...checkTemplates(byName, settings, packages),
    ...workflows.flatMap((workflow) => [real, byName].flatMap((context) => checkWorkflow(context, workflow))),
    ...(offers.length === 0 ? [] : checkSavedLists(real)),
  ];
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}

/** Those of `problems` that are in none of the `known` lists. */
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

/** A template may name a package that is not installed yet. */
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

/** A team may list models that only some of its members have, but not ones that a role's provider rules out. */
function checkSavedLists(context: RoleContext): RoleProblem[] {
  return listSelectors(context).flatMap((selector) => {
    const { modelsFrom, provider, problems } = describeRole(context, selector);
    const mustWorkHere = modelsFrom === 'user' || (modelsFrom === 'project' && provider !== undefined);
    return mustWorkHere ? problems.filter(({ code }) => code === 'no-model') : [];
  });
}
