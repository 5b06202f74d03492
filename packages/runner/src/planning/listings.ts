import { openAllPackages } from '@farero/plugins';
import { describeRole, resolveRoles, type RoleContext, type RoleDescription } from '@farero/roles';
import { loadSettings } from '@farero/store';
import { drawGraph, type Graph, type Seat } from '@farero/workflows';
import type { WorkflowListing } from '../api/farero.ts';
import type { Engine } from '../engine.ts';
import { offersFor, selectorOf } from './casting.ts';
import { roleContext, toRefusal } from './role-context.ts';
import { findWorkflow, ownWorkflows, workflowsOf } from './templates.ts';

export async function listWorkflows(engine: Engine): Promise<WorkflowListing[]> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const [{ packages }, offers] = await Promise.all([openAllPackages(engine), offersFor(engine, settings)]);
  const context = roleContext(packages, offers, settings);
  return [...packages.flatMap(workflowsOf), ...ownWorkflows(settings)].map(
    ({ name, template, selectors }) => {
      const { title, description, objective } = template;
      const listing = { name, title, description, objective, roles: selectors };
      const resolution = resolveRoles(context, { selectors });
      if (resolution.ok) return { ...listing, status: 'available' };
      const { message, hint } = toRefusal(resolution.problems, offers);
      return { ...listing, status: 'unavailable', reason: message, hint };
    },
  );
}

/** Needs no provider: who may delegate to whom does not depend on models. */
export async function graphWorkflow(engine: Engine, name: string, from?: string): Promise<Graph> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const { packages, selectors } = await findWorkflow(engine, settings, name, from);
  const context = roleContext(packages, [], settings);
  const seats = selectors.map((selector, position): Seat => {
    const { readOnly, delegation = position === 0 } = describeRole(context, selector);
    return { selector, readOnly, delegation };
  });
  return drawGraph(seats as [Seat, ...Seat[]]);
}

export async function listRoles(engine: Engine): Promise<RoleDescription[]> {
  const context = await wholeContext(engine);
  return selectorsOf(context).map((selector) => describeRole(context, selector));
}

export async function showRole(engine: Engine, name: string): Promise<RoleDescription> {
  const context = await wholeContext(engine);
  return describeRole(context, selectorOf(name, selectorsOf(context)));
}

async function wholeContext(engine: Engine): Promise<RoleContext> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const [{ packages }, offers] = await Promise.all([openAllPackages(engine), offersFor(engine, settings)]);
  return roleContext(packages, offers, settings);
}

function selectorsOf({ packageRoles, user, project }: RoleContext): string[] {
  return [...packageRoles.keys(), ...Object.keys({ ...user.roles, ...project.roles })];
}
