import { askSparingly } from '@farero/providers';
import {
  describeRole,
  modelsOnOffer,
  resolveRoles,
  type ModelOnOffer,
  type RoleContext,
  type RoleDescription,
} from '@farero/roles';
import { loadSettings, type Engine } from '@farero/store';
import { drawGraph, type Graph, type Seat } from '@farero/workflows';
import { requiredRoles } from '../plan/requirements.ts';
import { listOffers } from '../roles/assign-models.ts';
import { withRequiredCommands } from '../roles/required-commands.ts';
import { listSelectors, requireRoleAmong, roleContext, toRefusal } from '../roles/role-context.ts';
import { contextOf, readCatalog, readCatalogForRole, whyWithheld, type Catalog } from './catalog.ts';
import { findWorkflow, workflowsInSettings, workflowsOf } from './templates.ts';

export async function listWorkflows(engine: Engine): Promise<WorkflowListing[]> {
  const catalog = await readCatalog(engine, [], askSparingly);
  const { packages, offers, settings } = catalog;
  const context = listingContext(engine, catalog);
  const disabled = catalog.withheld.flatMap(({ pinned }) => pinned ?? []);
  const all = [...packages, ...disabled];
  const workflows = [
    ...all.filter(({ bundled }) => !bundled).flatMap(workflowsOf),
    ...workflowsInSettings(settings),
    ...all.filter(({ bundled }) => bundled).flatMap(workflowsOf),
  ];
  return workflows.map((workflow) => {
    const { name, template, selectors } = workflow;
    const { title, description, objective, defaultObjective } = template;
    const required = requiredRoles(workflow);
    const listing = {
      name,
      title,
      description,
      objective,
      defaultObjective,
      roles: selectors,
      ...(required.length > 0 && { requiredRoles: required }),
    };
    const error = whyWithheld(catalog, selectors);
    if (error) return { ...listing, status: 'unavailable', reason: error.message, hint: error.hint };
    const resolution = resolveRoles(context, { selectors });
    if (resolution.ok) return { ...listing, status: 'available' };
    const { message, hint } = toRefusal(resolution.problems, offers);
    return { ...listing, status: 'unavailable', reason: message, hint };
  });
}

/** Needs no provider: who may delegate to whom does not depend on models. */
export async function graphWorkflow(engine: Engine, name: string, from?: string): Promise<Graph> {
  const saved = await loadSettings(engine.home, engine.cwd);
  const { packages, selectors, settings } = await findWorkflow(engine, saved, { workflow: name }, { from });
  const context = roleContext(packages, [], settings);
  const seats = selectors.map((selector, position): Seat => {
    const { readOnly, delegation = position === 0 } = describeRole(context, selector);
    return { selector, readOnly, delegation };
  });
  return drawGraph(seats as [Seat, ...Seat[]]);
}

export async function listRoles(engine: Engine): Promise<RoleDescription[]> {
  const context = listingContext(engine, await readCatalog(engine, [], askSparingly));
  return listSelectors(context).map((selector) => describeRole(context, selector));
}

export async function listModels(engine: Engine): Promise<ModelOnOffer[]> {
  return modelsOnOffer(
    await listOffers(engine, await loadSettings(engine.home, engine.cwd), [], askSparingly),
  );
}

export async function showRole(engine: Engine, name: string): Promise<RoleDescription> {
  const catalog = await readCatalogForRole(engine, name);
  const context = listingContext(engine, catalog);
  return describeRole(context, requireRoleAmong(name, listSelectors(context), catalog.packages));
}

/** A context in which each role is as available as it would be in a plan made now. */
export function listingContext(engine: Engine, catalog: Catalog): RoleContext {
  return withRequiredCommands(engine, catalog.packages, contextOf(catalog));
}

export interface WorkflowListing {
  /** `package/template`. */
  name: string;
  title?: string;
  description?: string;
  objective?: string;
  /** Present if a run needs no text. */
  defaultObjective?: string;
  roles: string[];
  /** The roles that must report, if the template requires any. */
  requiredRoles?: string[];
  status: 'available' | 'unavailable';
  reason?: string;
  hint?: string;
}
