import type { OfferedModel, ProviderOffer } from '../context.ts';
import { keyOf, readIdentity, type ModelIdentity } from './identity.ts';
import { makerOf } from './maker.ts';
import { isRoutingAlias, readName, type ModelName } from './name.ts';

/** The providers' models, with every name read once. */
export interface Catalog {
  providers: readonly ProviderOffer[];
  listings: Listing[];
}

/** One model on one provider. */
export interface Listing {
  provider: ProviderOffer;
  model: OfferedModel;
  maker: string;
  /** Set where `maker` is only the stand-in's name, which says nothing of who makes the model. */
  makerUnknown?: true;
  name: ModelName;
  /** Every name it goes by. Empty for a routing alias, which could be any model. */
  names: ModelIdentity[];
}

/** From a name's key to the names that some provider's `sameAs` joins it with, in either direction. */
type Aliases = Map<string, ModelIdentity[]>;

export function catalogOf(providers: readonly ProviderOffer[]): Catalog {
  const aliases = aliasesOf(providers);
  const listings = providers.flatMap((provider) =>
    provider.models.map((model) => listingOf(provider, model, aliases)),
  );
  return { providers, listings };
}

/** A provider's models, each with the maker that a plan gives it. */
export function withMakers(provider: ProviderOffer): { id: string; maker: string }[] {
  return catalogOf([provider]).listings.map(({ model, maker }) => ({ id: model.id, maker }));
}

export function listingOf(provider: ProviderOffer, model: OfferedModel, aliases?: Aliases): Listing {
  const { id, sameAs } = model;
  // An agent with no choice runs one model, which may be any of those listed for it.
  const names = namesFrom((model.fixed ? [model, ...provider.models] : [model]).map(meantBy), aliases);
  const clues = [sameAs, id, ...names.map((name) => name.id), provider.profile];
  const maker = model.maker?.toLowerCase() ?? clues.map((clue) => clue && makerOf(clue)).find(Boolean);
  const unknown = maker === undefined && provider.standsIn === true;
  return {
    provider,
    model,
    maker: maker ?? provider.name,
    ...(unknown && { makerUnknown: true }),
    name: readName(id),
    names,
  };
}

/** The id of the model that runs. For a routing alias only `sameAs` can tell. */
export function meantBy({ id, sameAs }: Pick<OfferedModel, 'id' | 'sameAs'>): string {
  return isRoutingAlias(id) ? (sameAs ?? id) : id;
}

function aliasesOf(providers: readonly ProviderOffer[]): Aliases {
  const aliases: Aliases = new Map();
  const link = (from: ModelIdentity, to: ModelIdentity): void => {
    aliases.set(keyOf(from), [...(aliases.get(keyOf(from)) ?? []), to]);
  };
  for (const { id, sameAs } of providers.flatMap((provider) => provider.models)) {
    // What `default` means on one provider says nothing about `default` on another.
    if (sameAs === undefined || isRoutingAlias(id)) continue;
    link(readIdentity(id), readIdentity(sameAs));
    link(readIdentity(sameAs), readIdentity(id));
  }
  return aliases;
}

function namesFrom(ids: string[], aliases?: Aliases): ModelIdentity[] {
  const names = new Map(ids.map(readIdentity).map((name) => [keyOf(name), name]));
  // A map visits the entries added during the loop, each key once, so a cycle of aliases ends.
  for (const [key, name] of names) {
    if (isRoutingAlias(name.id)) return [];
    for (const alias of aliases?.get(key) ?? []) names.set(keyOf(alias), alias);
  }
  return [...names.values()];
}
