import { OFFLINE_MODELS } from '@farero/agents';
import { gatherOffers, type Ask, type Offer } from '@farero/providers';
import {
  isUsualEffort,
  parseModelChoice,
  resolveRoles,
  type ProviderOffer,
  type ResolvedRole,
  type RoleContext,
  type RoleRequest,
} from '@farero/roles';
import type { Engine, Settings } from '@farero/store';
import type { FoundWorkflow } from '../catalog/templates.ts';
import type { PlanOptions } from '../plan/plan-options.ts';
import { requireSelector, roleContext, toRefusal } from './role-context.ts';

export const SIMULATE: ProviderOffer = { name: 'simulate', models: [], standsIn: true };
const OFFLINE: ProviderOffer = { name: 'offline', models: OFFLINE_MODELS };

export interface ModelAssignment {
  roles: ResolvedRole[];
  offers: Offer[];
}

/** Gives each role of a workflow its models, in order of fallback, or refuses. */
export async function assignModels(
  engine: Engine,
  settings: Settings,
  { selectors, packages }: FoundWorkflow,
  options: PlanOptions,
): Promise<ModelAssignment> {
  const flags = new Map(
    Object.entries(options.models ?? {}).map(([name, list]) => [requireSelector(name, selectors), list]),
  );
  const allOffline = selectors.every((selector) => flags.get(selector)?.every(isOffline));
  const offers = options.simulate
    ? [SIMULATE]
    : allOffline
      ? [OFFLINE]
      : await listOffers(engine, settings, [...flags.values()].flat());

  const request = { selectors, models: parseModelFlags(flags, offers), readOnly: options.readOnly };
  return resolveOnOffers(offers, roleContext(packages, offers, settings), request);
}

export function parseModelFlags(flags: Map<string, string[]>, offers: Offer[]): RoleRequest['models'] {
  return new Map([...flags].map(([role, list]) => [role, list.map((it) => parseModelChoice(it, offers))]));
}

/** Resolves the roles, or refuses. Starts an agent to ask for its models only if the result depends on them. */
export async function resolveOnOffers(
  offers: Offer[],
  context: RoleContext,
  request: RoleRequest,
): Promise<ModelAssignment> {
  const resolution = resolveRoles({ ...context, providers: offers }, request);
  if (!resolution.ok) throw toRefusal(resolution.problems, offers);
  const { roles } = resolution;
  const doubtful = offers.find((offer) => offer.ask !== undefined && mustAskAgent(offer, roles));
  if (doubtful?.ask === undefined) return { roles, offers };
  // Its answer may move a role to another provider, which may then have to be asked too.
  return resolveOnOffers(offers.with(offers.indexOf(doubtful), await doubtful.ask()), context, request);
}

/** Models listed in the settings do not show whether the agent can really switch model, or which efforts it takes. */
function mustAskAgent({ name, profile, models: listed }: Offer, roles: ResolvedRole[]): boolean {
  const mayBeOneModel = profile === undefined && listed.length > 1;
  return roles.some(({ models, independentFrom }) =>
    models.some(
      ({ provider, effort }) =>
        provider === name &&
        ((mayBeOneModel && independentFrom.length > 0) || (effort !== undefined && !isUsualEffort(effort))),
    ),
  );
}

/** The user's providers, and the `offline` agent only if a flag or a setting names it. */
export async function listOffers(
  engine: Engine,
  settings: Settings,
  flags: string[] = [],
  ask?: Ask,
): Promise<Offer[]> {
  const chosen = [settings.user, settings.project].flatMap(
    ({ models = {}, roles = {}, defaultModels = [] }) => [
      ...Object.values(models).flat(),
      ...Object.values(roles).flatMap((role) => role.models ?? []),
      ...defaultModels,
    ],
  );
  const wantsOffline = [...flags, ...chosen.map((choice) => choice.model)].some(isOffline);
  return [...(await gatherOffers(engine, settings, ask)), ...(wantsOffline ? [OFFLINE] : [])];
}

function isOffline(model: string): boolean {
  return model.startsWith(`${OFFLINE.name}/`);
}
