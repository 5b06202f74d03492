import { describeRole, resolveRoles, type RoleContext, type RoleDescription } from '@farero/roles';
import { loadSettings, type Engine } from '@farero/store';
import { drawGraph, type Graph, type Seat } from '@farero/workflows';
import { withCommandNeeds } from './command-needs.ts';
import { requiredRoles } from './requirements.ts';
import { roleContext, selectorOf, selectorsOf, toRefusal } from './role-context.ts';
import { findWorkflow, ownWorkflows, workflowsOf } from './templates.ts';
import { contextOf, readCatalog, readCatalogOf } from './catalog.ts';

export async function listWorkflows(engine: Engine): Promise<WorkflowListing[]> {
  const catalog = await readCatalog(engine);
  const { packages, offers, settings } = catalog;
  const context = withCommandNeeds(engine, packages, contextOf(catalog));
  const disabled = catalog.withheld.flatMap(({ pinned }) => pinned ?? []);
  return [...[...packages, ...disabled].flatMap(workflowsOf), ...ownWorkflows(settings)].map((workflow) => {
    const { name, template, selectors } = workflow;
    const { title, description, objective } = template;
    const required = requiredRoles(workflow);
    const listing = {
      name,
      title,
      description,
      objective,
      roles: selectors,
      ...(required.length > 0 && { requiredRoles: required }),
    };
    const { error } =
      catalog.withheld.find((absent) => selectors.some((role) => role.startsWith(`${absent.name}/`))) ?? {};
    if (error) return { ...listing, status: 'unavailable', reason: error.message, hint: error.hint };
    const resolution = resolveRoles(context, { selectors });
    if (resolution.ok) return { ...listing, status: 'available' };
    const { message, hint } = toRefusal(resolution.problems, offers);
    return { ...listing, status: 'unavailable', reason: message, hint };
  });
}

/** Needs no provider: who may delegate to whom does not depend on models. */
export async function graphWorkflow(engine: Engine, name: string, from?: string): Promise<Graph> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const { packages, selectors } = await findWorkflow(engine, settings, { workflow: name }, { from });
  const context = roleContext(packages, [], settings);
  const seats = selectors.map((selector, position): Seat => {
    const { readOnly, delegation = position === 0 } = describeRole(context, selector);
    return { selector, readOnly, delegation };
  });
  return drawGraph(seats as [Seat, ...Seat[]]);
}

export async function listRoles(engine: Engine): Promise<RoleDescription[]> {
  const context = await listingContext(engine);
  return selectorsOf(context).map((selector) => describeRole(context, selector));
}

export async function showRole(engine: Engine, name: string): Promise<RoleDescription> {
  const catalog = await readCatalogOf(engine, name);
  const context = withCommandNeeds(engine, catalog.packages, contextOf(catalog));
  return describeRole(context, selectorOf(name, selectorsOf(context)));
}

/** Every role, judged as a plan would judge it now. */
export async function listingContext(engine: Engine): Promise<RoleContext> {
  const catalog = await readCatalog(engine);
  return withCommandNeeds(engine, catalog.packages, contextOf(catalog));
}

export interface WorkflowListing {
  /** `package/template`. */
  name: string;
  title?: string;
  description?: string;
  objective?: string;
  roles: string[];
  /** Those that must report, if the template requires any. */
  requiredRoles?: string[];
  status: 'available' | 'unavailable';
  reason?: string;
  hint?: string;
}
