import type { PackageRole } from '@farero/manifest';
import { openRevision, type PinnedPackage } from '@farero/plugins';
import type { Offer } from '@farero/providers';
import { formatModelChoice, parseSelector, shortName } from '@farero/roles';
import { loadSettings, type Engine } from '@farero/store';
import type { Plan, PlanRole } from '@farero/workflows';
import { pinPrices } from '../prices/prices.ts';
import { unmeteredProviders } from '../prices/unmetered.ts';
import { listOffers, parseModelFlags, resolveOnOffers, SIMULATE } from '../roles/assign-models.ts';
import { requireSelector, roleContext } from '../roles/role-context.ts';

/** Gives some roles of a stored plan other models, under the plan's constraints and not the current settings'. */
export async function recastPlan(
  engine: Engine,
  plan: Plan,
  models: Record<string, string[]> = {},
): Promise<Plan> {
  const selectors = plan.roles.map((role) => role.selector);
  const flags = new Map(
    Object.entries(models).map(([name, list]) => [requireSelector(name, selectors), list]),
  );
  if (flags.size === 0) return plan;

  const settings = await loadSettings(engine.home, engine.home.folder);
  const chains = plan.roles.map((role) => flags.get(role.selector) ?? role.models.map(formatModelChoice));
  const offers: Offer[] = plan.simulate ? [SIMULATE] : await listOffers(engine, settings, chains.flat());
  const packages = await Promise.all(plan.packages.map(({ revision }) => openRevision(engine, revision)));
  const context = {
    ...roleContext([], offers, { user: { independence: plan.independence }, project: {} }),
    packageRoles: new Map(plan.roles.map((role) => [role.selector, toPackageRole(role, packages)])),
  };

  const assigned = await resolveOnOffers(offers, context, {
    selectors,
    models: parseModelFlags(flags, offers),
    rivals: new Map(plan.roles.map((role) => [role.selector, role.independentFrom])),
  });

  const roles = plan.roles.map((role, index): PlanRole => {
    const { models: chain, skipped } = assigned.roles[index] ?? role;
    if (flags.has(role.selector)) return { ...role, models: chain, modelsFrom: 'flag', skipped };
    const kept = chain.map(formatModelChoice);
    return {
      ...role,
      models: role.models.filter((model) => kept.includes(formatModelChoice(model))),
      skipped: [...role.skipped, ...skipped],
    };
  }) as Plan['roles'];
  const prices = await pinPrices(roles, { ...settings, project: {} }, () => undefined, plan.prices);
  return { ...plan, roles, prices, unmetered: unmeteredProviders(roles, offers) };
}

function toPackageRole(role: PlanRole, packages: PinnedPackage[]): PackageRole {
  const owner = packages.find(({ name }) => name === parseSelector(role.selector).package);
  return {
    ...role,
    provider: owner?.package.roles[shortName(role.selector)]?.provider,
    models: role.models.map(({ provider, model, effort, fast }) => ({
      model: `${provider}/${model}`,
      effort,
      fast,
    })),
    requires: { commands: [], browser: false, independentFrom: [] },
  };
}
