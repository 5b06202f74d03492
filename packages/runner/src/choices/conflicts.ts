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
import { SIMULATE } from '../planning/casting.ts';
import { roleContext, selectorsOf } from '../planning/role-context.ts';
import { ownWorkflows, workflowsOf, type Workflow } from '../planning/templates.ts';
import type { World } from '../planning/world.ts';

/** What planning would refuse for the sake of a binding, a model list or a template in the settings. */
export function findConflicts({ packages, offers, settings }: World): RoleProblem[] {
  const workflows = [...packages.flatMap(workflowsOf), ...ownWorkflows(settings)];
  const real = { ...roleContext(packages, offers, settings), unmet: () => undefined };
  // Lists that overlap by name conflict for everyone, whichever providers this machine has.
  const byName = { ...real, providers: [SIMULATE] };
  const problems = [
    ...checkNames(byName, settings, packages),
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

/** Choices for a package that is not installed are kept for when it is. */
function checkNames(
  context: RoleContext,
  settings: Settings,
  packages: readonly PinnedPackage[],
): RoleProblem[] {
  const installed = new Set([undefined, ...packages.map(({ name }) => name)]);
  const defined = new Set(selectorsOf(context));
  const isJudged = (selector: string): boolean => installed.has(parseSelector(selector).package);
  const missing = (selector: string, user: string, hint: string): RoleProblem[] =>
    isJudged(selector) && !defined.has(selector)
      ? [
          {
            code: 'missing-role',
            roles: [selector],
            message: `${user} needs the role ${selector}, which would not exist.`,
            hint,
          },
        ]
      : [];

  const ofChoices = (['user', 'project'] as const).flatMap((kind) => {
    const { bindings = {}, models = {} } = settings[kind];
    const reset = (selector: string): string =>
      `Drop the choice first: farero roles reset ${selector}${kind === 'project' ? ' --project' : ''}`;
    return [
      ...Object.keys({ ...bindings, ...models }).flatMap((selector) =>
        missing(selector, 'A saved choice', reset(selector)),
      ),
      ...Object.entries(bindings).flatMap(([selector, local]) =>
        defined.has(selector) ? checkBinding(context, selector, local) : [],
      ),
    ];
  });
  const ofTemplates = ownWorkflows(settings).flatMap(({ name, selectors }) =>
    selectors.flatMap((selector) =>
      missing(selector, `The template ${name}`, `Take it out of workflows.${name} first.`),
    ),
  );
  return [...ofChoices, ...ofTemplates];
}

/** Leaves out roles that cannot run at all, whose own problem would hide a conflict between the rest. */
function checkWorkflow(context: RoleContext, { selectors: all }: Workflow): RoleProblem[] {
  const defined = new Set(selectorsOf(context));
  const selectors = all.filter(
    (selector) => defined.has(selector) && describeRole(context, selector).available,
  );
  const resolution = selectors.length > 1 ? resolveRoles(context, { selectors }) : undefined;
  if (resolution?.ok !== false) return [];
  return resolution.problems.filter(({ code }) => code !== 'root-cannot-delegate' || selectors[0] === all[0]);
}

/** A team may list models that only some of its members have, but not ones that a role's provider rules out. */
function checkSavedLists(context: RoleContext): RoleProblem[] {
  return selectorsOf(context).flatMap((selector) => {
    const { modelsFrom, provider, problems } = describeRole(context, selector);
    const mustWorkHere = modelsFrom === 'user' || (modelsFrom === 'project' && provider !== undefined);
    return mustWorkHere ? problems.filter(({ code }) => code === 'no-model') : [];
  });
}
