import { FareroError, suggest } from '@farero/base';
import {
  listPackages,
  openAllPackages,
  openPackage,
  snapshotSource,
  type PinnedPackage,
} from '@farero/plugins';
import { parseSelector } from '@farero/roles';
import type { Settings } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { Engine } from '../engine.ts';

/** A template under the name that starts it. */
export interface Workflow {
  name: string;
  template: Plan['template'];
  selectors: string[];
}

export interface FoundWorkflow extends Workflow {
  /** Those that its roles come from, the root's first. Each is read once, so an update cannot mix two revisions. */
  packages: PinnedPackage[];
}

export function workflowsOf({ name: owner, package: { workflows } }: PinnedPackage): Workflow[] {
  return Object.entries(workflows).map(([name, template]) => ({
    name: `${owner}/${name}`,
    template: { name, ...template },
    selectors: template.roles.map((role) => `${owner}/${role}`),
  }));
}

/** Templates from settings have no package in their name. The project's hide the user's. */
export function ownWorkflows({ user, project }: Settings): Workflow[] {
  return Object.entries({ ...user.workflows, ...project.workflows }).map(([name, template]) => ({
    name,
    template: { name, ...template },
    selectors: template.roles,
  }));
}

/** `from` is a source that stands in for the installed package of the same name. */
export async function findWorkflow(
  engine: Engine,
  settings: Settings,
  name: string,
  from?: string,
): Promise<FoundWorkflow> {
  const snapshot = from === undefined ? undefined : await snapshotSource(engine, from);
  const open = async (owner: string): Promise<PinnedPackage> =>
    snapshot?.name === owner ? snapshot : openPackage(engine, owner);

  const local = ownWorkflows(settings).find((workflow) => workflow.name === name);
  if (local !== undefined) {
    const owners = new Set(local.selectors.flatMap((selector) => parseSelector(selector).package ?? []));
    return { ...local, packages: await Promise.all([...owners].map(open)) };
  }

  const owner = parseSelector(name).package;
  const known = snapshot ? [snapshot] : listPackages(engine);
  const pinned =
    owner !== undefined && known.some((other) => other.name === owner) ? await open(owner) : undefined;
  const workflow = pinned && workflowsOf(pinned).find((candidate) => candidate.name === name);
  if (pinned && workflow) return { ...workflow, packages: [pinned] };

  const packages = snapshot ? [snapshot] : (await openAllPackages(engine)).packages;
  throw unknownWorkflow(name, [...packages.flatMap(workflowsOf), ...ownWorkflows(settings)]);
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
