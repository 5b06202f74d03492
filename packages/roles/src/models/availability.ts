import type { ModelChoice } from '@farero/manifest';
import type { OfferedModel, ProviderOffer } from '../context.ts';
import type { Level, ResolvedModel, SkippedModel } from '../resolved-role.ts';
import { listingOf, type Catalog, type Listing } from './catalog.ts';
import { formatModelChoice } from './choice.ts';
import { isUsualEffort } from './efforts.ts';
import type { ModelIdentity } from './identity.ts';
import { addsContextSize, readName } from './name.ts';

/** A choice that a provider can run. */
export interface Candidate {
  choice: ModelChoice;
  model: ResolvedModel;
  /** As in `Listing`. */
  names: readonly ModelIdentity[];
  makerUnknown?: true;
  /** As in `OfferedModel`. */
  fixed?: boolean;
  /** Where it comes from, if the role's candidates come from several levels. */
  level?: Level;
}

export interface Availability {
  candidates: Candidate[];
  skipped: SkippedModel[];
}

/** Sorts a list into what can run and what cannot. `required` is the role's `provider`. */
export function checkChoices(
  catalog: Catalog,
  choices: readonly ModelChoice[],
  required?: string,
): Availability {
  const candidates = new Map<string, Candidate>();
  const skipped: SkippedModel[] = [];
  for (const choice of choices) {
    const offers = offersOf(catalog, choice.model);
    const listing = offers.find((offer) => obstacleTo(choice, offer, required) === undefined);
    if (listing === undefined) {
      skipped.push({ model: formatModelChoice(choice), reason: explain(choice, offers, required) });
      continue;
    }
    const candidate = candidateOf(choice, listing);
    const key = formatModelChoice(candidate.model);
    if (!candidates.has(key)) candidates.set(key, candidate);
  }
  return { candidates: [...candidates.values()], skipped };
}

export function candidateOf(choice: ModelChoice, listing: Listing): Candidate {
  const { provider, model, maker, names, makerUnknown } = listing;
  const { effort, fast } = choice;
  const options = { ...(effort !== undefined && { effort }), ...(fast === true && { fast }) };
  return {
    choice,
    model: { provider: provider.name, model: model.id, maker, ...options },
    names,
    makerUnknown,
    fixed: model.fixed,
  };
}

export function meets({ name, profile, standsIn }: ProviderOffer, required: string | undefined): boolean {
  return required === undefined || standsIn === true || required === name || required === profile;
}

/** The listings that match the id `asked`, the most exact match first. */
function offersOf({ providers, listings }: Catalog, asked: string): Listing[] {
  const named = providers.find(({ name }) => asked.startsWith(`${name}/`));
  const id = named === undefined ? asked : asked.slice(named.name.length + 1);
  const pool = named === undefined ? listings : listings.filter(({ provider }) => provider === named);
  const standIns = providers.filter((provider) => provider.standsIn === true);
  const suffix = `/${id}`;
  return [
    ...pool.filter(({ model }) => model.id === id),
    // A gateway's own prefix may equal the name of another provider.
    ...(named === undefined ? [] : listings.filter(({ model }) => model.id === asked)),
    ...pool.filter(({ model }) => model.id.endsWith(suffix)),
    ...pool.filter(({ model }) => model.sameAs === id),
    ...pool.filter(({ model }) => addsContextSize(model.id, id)),
    ...versionsOf(id, pool),
    ...standIns.map((provider) =>
      listingOf(provider, { id: provider === named ? id : asked, unverified: true }),
    ),
  ];
}

/** A family alias means the newest version. An id with a version matches only itself. */
function versionsOf(id: string, listings: Listing[]): Listing[] {
  const { family } = readName(id);
  // The digit of `kimi-k2` is a version already.
  if (family !== id || /\d/.test(id)) return [];
  return listings
    .filter(({ name }) => name.family === family && /^[\d.]+$/.test(name.version))
    .sort((a, b) => b.name.version.localeCompare(a.name.version, 'en', { numeric: true }));
}

function obstacleTo(
  choice: ModelChoice,
  { provider, model }: Listing,
  required?: string,
): string | undefined {
  if (!meets(provider, required)) return `the role requires the provider ${String(required)}`;
  const { efforts = [] } = model;
  if (choice.effort !== undefined && !takesEffort(model, choice.effort)) {
    const accepted =
      efforts.length === 0 ? 'takes no effort' : `takes only the efforts ${efforts.join(', ')}`;
    return `${model.id} on ${provider.name} ${accepted}`;
  }
  if (choice.fast === true && model.fast !== true && model.unverified !== true)
    return `${model.id} on ${provider.name} has no fast mode`;
  return undefined;
}

function takesEffort({ efforts, unverified }: OfferedModel, effort: string): boolean {
  if (unverified !== true) return efforts?.includes(effort) === true;
  if (efforts === undefined || effort === 'default') return true;
  // A listed model that has no efforts runs without one, so only what looks like a typo is refused.
  return efforts.length === 0 ? isUsualEffort(effort) : efforts.includes(effort);
}

function explain(choice: ModelChoice, offers: Listing[], required?: string): string {
  const closest = offers.find(({ provider }) => meets(provider, required)) ?? offers[0];
  return (closest && obstacleTo(choice, closest, required)) ?? 'no provider offers it';
}
