import { nearest, own, quote } from '@farero/base';
import { BUILT_IN_PROVIDERS, type Offer } from '@farero/providers';
import type { ResolvedModel, ResolvedRole } from '@farero/roles';
import type { Settings } from '@farero/store';
import { modelKey, roundCost, type Plan, type Price, type Rates } from '@farero/workflows';

type GivenPrice = Pick<Rates, 'input' | 'output'> & Partial<Rates>;

const RATES = ['input', 'output', 'cachedRead', 'cachedWrite'] as const;

/** For a model with no known price. It is above nearly every list price, so that a cost limit still stops the run. */
const ASSUMED_PRICE: Price = {
  input: 15,
  output: 75,
  cachedRead: 1.5,
  cachedWrite: 18.75,
  source: 'assumed',
};

/** The prices to pin in a plan: the user's, else those that are `pinned` already, else the project's or the table's. */
export async function pinPrices(
  roles: ResolvedRole[],
  { user, project }: Settings,
  warn: (text: string) => void,
  pinned: Plan['prices'] = {},
): Promise<Plan['prices']> {
  const prices = { ...pinned };
  const models = new Map(roles.flatMap((role) => role.models).map((model) => [modelKey(model), model]));
  for (const [key, model] of models) {
    const [ofUser, ofProject] = [findGivenPrice(user.prices, model), findGivenPrice(project.prices, model)];
    if (!ofUser && own(pinned, key)) continue;
    const usual = await findDefaultPrice(model);
    const price = ofUser
      ? completePrice(ofUser, usual)
      : ofProject
        ? applyProjectPrice(key, ofProject, usual, warn)
        : usual;
    if (price) prices[key] = price;
  }
  return prices;
}

/**
 * The price to charge for a model. The user's `current` prices replace a missing or assumed one. A plan from an older
 * release may lack some rates, which then come from today's table.
 */
export async function priceInPlan(
  { prices }: Plan,
  model: ResolvedModel,
  current?: Record<string, GivenPrice>,
): Promise<Price | undefined> {
  const pinned = own(prices, modelKey(model));
  const isOpen = pinned === undefined || ('source' in pinned && pinned.source === 'assumed');
  const ofUser = isOpen ? findGivenPrice(current, model) : undefined;
  if (!ofUser && pinned && 'source' in pinned) return pinned;
  const [given, usual] = [ofUser ?? pinned, await findDefaultPrice(model)];
  return given ? completePrice(given, usual) : usual;
}

/** Warns of each price in the settings for a model that no provider offers. */
export function warnOfUnusedPrices(settings: Settings, offers: Offer[], warn: (text: string) => void): void {
  // Every price would look unused if a provider failed, or if none was asked.
  if (offers.some(({ problem }) => problem) || offers.every(({ name }) => BUILT_IN_PROVIDERS.includes(name)))
    return;
  const names = offers.flatMap(({ name, models }) => models.flatMap(({ id }) => [id, `${name}/${id}`]));
  const known = new Set(names.map((name) => name.toLowerCase()));
  for (const kind of ['user', 'project'] as const) {
    for (const key of Object.keys(settings[kind].prices ?? {})) {
      if (known.has(key.toLowerCase()) || BUILT_IN_PROVIDERS.some((name) => key.startsWith(`${name}/`)))
        continue;
      const meant = nearest(key, names);
      warn(
        `${kind === 'user' ? 'Your settings have' : 'The project file has'} a price for ${quote(key)}, ` +
          `and no provider offers that model.${meant === undefined ? '' : ` Did you mean ${meant}?`}`,
      );
    }
  }
}

/** By `provider/model` or else by `model`, in upper or lower case. */
function findGivenPrice(
  prices: Record<string, GivenPrice> | undefined,
  model: ResolvedModel,
): GivenPrice | undefined {
  const entries = Object.entries(prices ?? {});
  const named = (name: string): GivenPrice | undefined =>
    own(prices, name) ?? entries.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  return named(modelKey(model)) ?? named(model.model);
}

/** The built-in agents call no model, so they have no price unless settings give one. */
async function findDefaultPrice({ provider, model }: ResolvedModel): Promise<Price | undefined> {
  if (BUILT_IN_PROVIDERS.includes(provider)) return undefined;
  const { findListPrice } = await import('./price-table.ts');
  return findListPrice(model) ?? ASSUMED_PRICE;
}

/** Derives missing cache rates from the input rate, in the same ratio as in the `usual` price. */
function completePrice(given: GivenPrice, usual: Price | undefined): Price {
  const like = usual?.input ? usual : ASSUMED_PRICE;
  const cached = (name: 'cachedRead' | 'cachedWrite'): number =>
    given[name] ?? roundCost((given.input * like[name]) / like.input);

  return {
    input: given.input,
    output: given.output,
    cachedRead: cached('cachedRead'),
    cachedWrite: cached('cachedWrite'),
    source: 'settings',
  };
}

/** A lower price would hide spending from the user's limit, so a project can only raise one. */
function applyProjectPrice(
  key: string,
  given: GivenPrice,
  usual: Price | undefined,
  warn: (text: string) => void,
): Price {
  const price = completePrice(given, usual);
  if (usual === undefined) return price;
  if (RATES.some((name) => price[name] < usual[name])) {
    warn(`The project file cannot lower the price of ${key}. Give that price in your own settings.`);
    return usual;
  }
  const longContext = usual.longContext && { ...usual.longContext };
  if (longContext) for (const name of RATES) longContext[name] = Math.max(longContext[name], price[name]);
  return { ...usual, ...price, longContext };
}
