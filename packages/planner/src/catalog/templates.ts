import { FareroError, suggest } from '@farero/base';
import type { Template } from '@farero/manifest';
import { snapshotSource, type PinnedPackage } from '@farero/plugins';
import { isAgentFile, localNamesUsedBy, parseSelector, shortName } from '@farero/roles';
import type { Engine, Settings } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from '../plan/plan-options.ts';
import { listSelectors, requireRoleAmong, requireSelector, roleContext } from '../roles/role-context.ts';
import { addAgentFiles, addAllAgentFiles, type ProjectPlace } from './agent-files.ts';
import { PackageResolver } from './package-resolver.ts';

/** A template under the name that starts it. */
export interface Workflow {
  name: string;
  template: Plan['template'];
  selectors: string[];
  /** The selectors of the roles that must report, or `all`. */
  requireRoles: string[];
  /** The selectors of the roles that must review the final files, or `all`. */
  reviewLast: string[];
  findings?: boolean;
  worktree?: boolean;
}

export interface FoundWorkflow extends Workflow {
  /** The packages that its roles come from, the root's first. */
  packages: PinnedPackage[];
  /** The packages that `--plugin` names. Some may be in `packages` too. */
  plugins: PinnedPackage[];
  /** The settings, with the agent files that its roles need. */
  settings: Settings;
}

export function workflowsOf({ name: owner, package: { workflows } }: PinnedPackage): Workflow[] {
  return Object.entries(workflows).map(([name, template]) => toWorkflow(name, template, `${owner}/`));
}

/** These have no package in their name. A project's template replaces the user's of the same name. */
export function workflowsInSettings({ user, project }: Settings): Workflow[] {
  return Object.entries({ ...user.workflows, ...project.workflows }).map(([name, template]) =>
    toWorkflow(name, template),
  );
}

/** Resolves the options' roles among the template's own roles, so that `--with` cannot change what a name means. */
function toWorkflow(name: string, given: Template, prefix = ''): Workflow {
  const { requireRoles = [], reviewLast = [], findings, worktree, ...template } = given;
  const selectors = template.roles.map((role) => prefix + role);
  const resolve = (role: string): string => (role === 'all' ? role : requireSelector(role, selectors));
  return {
    name: prefix + name,
    template: { name, ...template },
    selectors,
    requireRoles: requireRoles.map(resolve),
    reviewLast: reviewLast.map(resolve),
    findings,
    worktree,
  };
}

/** What to run: a template, or one role alone. */
export type Target = { workflow: string } | { role: string };

export async function findWorkflow(
  engine: Engine,
  settings: Settings,
  target: Target,
  { from, with: extra = [], plugins = [] }: Pick<PlanOptions, 'from' | 'with' | 'plugins'>,
  place: ProjectPlace = { home: engine.home, folder: engine.cwd },
): Promise<FoundWorkflow> {
  const resolver = new PackageResolver(
    engine,
    settings,
    from === undefined ? undefined : await snapshotSource(engine, from),
  );
  const workflow =
    'role' in target
      ? singleRoleWorkflow(await findSelector(resolver, settings, place, target.role))
      : await findTemplate(resolver, settings, target.workflow);
  const added = await Promise.all(extra.map((name) => findSelector(resolver, settings, place, name)));
  const selectors = [...new Set([...workflow.selectors, ...added])];
  const owners = new Set(selectors.flatMap((selector) => parseSelector(selector).package ?? []));
  return {
    ...workflow,
    selectors,
    packages: await Promise.all([...owners].map((owner) => resolver.open(owner))),
    plugins: await Promise.all(plugins.map((name) => resolver.open(name))),
    settings: await addAgentFiles(settings, place, namesToLoad(settings, selectors)),
  };
}

/** In a run with an agent file, also those that have saved models, so that a misspelt one can be told. */
function namesToLoad(settings: Settings, selectors: string[]): string[] {
  const used = localNamesUsedBy(settings, selectors);
  const withModels = Object.keys({ ...settings.user.models, ...settings.project.models });
  return used.some(isAgentFile) ? [...used, ...withModels] : [];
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

async function findSelector(
  resolver: PackageResolver,
  settings: Settings,
  place: ProjectPlace,
  name: string,
): Promise<string> {
  const owner = parseSelector(name).package;
  // Opened first, so that a package that cannot be used says why.
  if (owner !== undefined && resolver.has(owner)) await resolver.open(owner);
  const packages = await resolver.listUnverified();
  const selectorsIn = (files: Settings): string[] => listSelectors(roleContext(packages, [], files));
  const named = selectorsIn(await addAgentFiles(settings, place, [name]));
  const isKnown = name.includes('/') || named.map(shortName).includes(name);
  return requireRoleAmong(
    name,
    isKnown ? named : selectorsIn(await addAllAgentFiles(settings, place)),
    packages,
  );
}

function singleRoleWorkflow(selector: string): Workflow {
  return toWorkflow(selector, { roles: [selector] });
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
