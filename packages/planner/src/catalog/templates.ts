import { FareroError, suggest } from '@farero/base';
import type { Template, TemplateOptions } from '@farero/manifest';
import { snapshotSource, type PinnedPackage } from '@farero/plugins';
import { parseSelector } from '@farero/roles';
import type { Engine, Settings } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from '../plan/plan-options.ts';
import { roleContext, requireSelector, listSelectors } from '../roles/role-context.ts';
import { PackageResolver } from './package-resolver.ts';

/** A template under the name that starts it. */
export interface Workflow {
  name: string;
  template: Plan['template'];
  selectors: string[];
  /** Its roles are named by their selectors here. */
  options: TemplateOptions;
}

export interface FoundWorkflow extends Workflow {
  /** Those that its roles come from, the root's first. */
  packages: PinnedPackage[];
}

export function workflowsOf({ name: owner, package: { workflows } }: PinnedPackage): Workflow[] {
  return Object.entries(workflows).map(([name, template]) => ({
    name: `${owner}/${name}`,
    ...readTemplate(
      name,
      template,
      template.roles.map((role) => `${owner}/${role}`),
    ),
  }));
}

/** Templates from settings have no package in their name. The project's hide the user's. */
export function workflowsInSettings({ user, project }: Settings): Workflow[] {
  return Object.entries({ ...user.workflows, ...project.workflows }).map(([name, template]) => ({
    name,
    ...readTemplate(name, template, template.roles),
  }));
}

/** Names in options are looked up among the template's own roles, so that `--with` cannot change their meaning. */
function readTemplate(
  name: string,
  { requireRoles, ...template }: Template,
  selectors: string[],
): Omit<Workflow, 'name'> {
  return {
    template: { name, ...template },
    selectors,
    options: {
      requireRoles: requireRoles?.map((role) => (role === 'all' ? role : requireSelector(role, selectors))),
    },
  };
}

/** What a run is of: a template, or one role alone. */
export type Target = { workflow: string } | { role: string };

/** `from` is a source that stands in for the installed package of the same name. */
export async function findWorkflow(
  engine: Engine,
  settings: Settings,
  target: Target,
  { from, with: extra = [] }: Pick<PlanOptions, 'from' | 'with'>,
): Promise<FoundWorkflow> {
  const resolver = new PackageResolver(
    engine,
    settings,
    from === undefined ? undefined : await snapshotSource(engine, from),
  );
  const workflow =
    'role' in target
      ? singleRoleWorkflow(await findSelector(resolver, settings, target.role))
      : await findTemplate(resolver, settings, target.workflow);
  const added = await Promise.all(extra.map((name) => findSelector(resolver, settings, name)));
  const selectors = [...new Set([...workflow.selectors, ...added])];
  const owners = new Set(selectors.flatMap((selector) => parseSelector(selector).package ?? []));
  return {
    ...workflow,
    selectors,
    packages: await Promise.all([...owners].map((owner) => resolver.open(owner))),
  };
}

async function findTemplate(resolver: PackageResolver, settings: Settings, name: string): Promise<Workflow> {
  const owner = parseSelector(name).package;
  const candidates =
    owner === undefined
      ? workflowsInSettings(settings)
      : resolver.has(owner)
        ? workflowsOf(await resolver.open(owner))
        : [];
  const workflow = candidates.find((candidate) => candidate.name === name);
  if (workflow !== undefined) return workflow;
  throw unknownWorkflow(name, [
    ...(await resolver.listUnverified()).flatMap(workflowsOf),
    ...workflowsInSettings(settings),
  ]);
}

async function findSelector(resolver: PackageResolver, settings: Settings, name: string): Promise<string> {
  const owner = parseSelector(name).package;
  // Opened first, so that a package that cannot be used says why.
  if (owner !== undefined && resolver.has(owner)) await resolver.open(owner);
  return requireSelector(name, listSelectors(roleContext(await resolver.listUnverified(), [], settings)));
}

function singleRoleWorkflow(selector: string): Workflow {
  return { name: selector, ...readTemplate(selector, { roles: [selector] }, [selector]) };
}

function unknownWorkflow(name: string, workflows: Workflow[]): FareroError {
  const names = workflows.map((workflow) => workflow.name);
  const inFull =
    names.find((other) => parseSelector(other).role === name) ??
    names.find((other) => parseSelector(other).package === name);
  const whenNone = 'Install a package that has templates: farero plugins install SOURCE';
  return new FareroError('usage', 'unknown-workflow', `There is no template ${name}.`, {
    hint: inFull === undefined ? suggest(name, names, whenNone) : `Did you mean ${inFull}?`,
  });
}
