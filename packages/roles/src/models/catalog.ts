import type { OfferedModel, ProviderOffer } from '../context.ts';
import { makerOf } from './maker.ts';
import { isRouting, keyOf, readName, type ModelName } from './name.ts';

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
  name: ModelName;
  /** Every name it goes by. Empty for a routing alias, which could be any model. */
  names: ModelName[];
}

/** From a name's key to the names that some provider says it is the same as. */
type Aliases = Map<string, ModelName[]>;

export function catalogOf(providers: readonly ProviderOffer[]): Catalog {
  const aliases: Aliases = new Map();
  for (const { id, sameAs } of providers.flatMap((provider) => provider.models)) {
    if (sameAs === undefined) continue;
    const key = keyOf(readName(id));
    aliases.set(key, [...(aliases.get(key) ?? []), readName(sameAs)]);
  }
  const listings = providers.flatMap((provider) =>
    provider.models.map((model) => listingOf(provider, model, aliases)),
  );
  return { providers, listings };
}

export function listingOf(provider: ProviderOffer, model: OfferedModel, aliases?: Aliases): Listing {
  const { id, sameAs } = model;
  const name = readName(id);
  const maker =
    model.maker?.toLowerCase() ??
    makerOf(sameAs ?? '') ??
    makerOf(id) ??
    makerOf(provider.profile ?? '') ??
    provider.name;
  // What `default` means on one provider says nothing about `default` on another.
  const start = isRouting(name) && sameAs !== undefined ? readName(sameAs) : name;
  return { provider, model, maker, name, names: namesFrom(start, aliases) };
}

function namesFrom(start: ModelName, aliases?: Aliases): ModelName[] {
  const names = new Map([[keyOf(start), start]]);
  // A map visits the entries added during the loop, each key once, so a cycle of aliases ends.
  for (const [key, name] of names) {
    if (isRouting(name)) return [];
    for (const alias of aliases?.get(key) ?? []) names.set(keyOf(alias), alias);
  }
  return [...names.values()];
}
