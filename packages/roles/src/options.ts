import { groupBy } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import { fileFlag, replaceModels } from './commands.ts';
import type { Definition } from './definition.ts';
import { checkChoiceCount } from './limits.ts';
import {
  candidateOf,
  checkChoices,
  meets,
  type Availability,
  type Candidate,
} from './models/availability.ts';
import { listingOf, type Catalog } from './models/catalog.ts';
import { makerOf } from './models/maker.ts';
import { asOffered } from './models/preferred.ts';
import type { RoleProblem } from './problem.ts';
import type { Level, SkippedModel } from './resolved-role.ts';
import { parseSelector } from './selector.ts';
import type { ModelList } from './settings.ts';

/** The models that a role could run on, before independence is applied. */
export interface Options extends Availability {
  /** Present exactly when there is no candidate. */
  problem?: RoleProblem;
}

/** `position` is the role's place in its run, which gives each role its own simulated models. */
export function optionsOf(catalog: Catalog, role: Definition, list: ModelList, position = 0): Options {
  const { choices, level, followedBy } = list;
  const problem = checkChoiceCount(role.selector, choices.length, level);
  if (problem !== undefined) return { candidates: [], skipped: [], problem };

  const found = followedBy
    ? fromPreferences(catalog, role, [list, ...followedBy], position)
    : choices.length > 0
      ? checkChoices(catalog, choices, role.provider)
      : { candidates: withoutList(catalog, role, position), skipped: [] };
  return found.candidates.length > 0
    ? found
    : { ...found, problem: noModel(catalog, role, found.skipped, level) };
}

/** Every model that the role's `provider` requirement allows, routing aliases last. */
export function offeredTo({ listings }: Catalog, role: Definition): Candidate[] {
  return listings
    .filter(({ provider }) => meets(provider, role.provider))
    .map((listing) => candidateOf({ model: listing.model.id }, listing))
    .sort((a, b) => Number(a.names.length === 0) - Number(b.names.length === 0));
}

export function firstOfEachMaker(candidates: readonly Candidate[]): Candidate[] {
  const firsts = new Map<string, Candidate>();
  for (const candidate of candidates) {
    if (!firsts.has(candidate.model.maker)) firsts.set(candidate.model.maker, candidate);
  }
  return [...firsts.values()];
}

export function noProvider(roles: string[]): RoleProblem {
  return {
    code: 'no-provider',
    roles,
    message: 'No provider has been added, so there is no model to run a role on.',
    hint: 'Add one: farero providers add claude (or codex, gemini, opencode). To try a template with none, start it with --simulate.',
  };
}

/** What is on offer of all the lists, in order. Failing that, each provider's own default. */
function fromPreferences(
  catalog: Catalog,
  role: Definition,
  lists: ModelList[],
  position: number,
): Availability {
  const levels = new Map<ModelChoice, Level>();
  for (const { choices, level, isForeign } of lists) {
    for (const choice of choices)
      levels.set(isForeign ? asOffered(catalog, choice, role.provider) : choice, level);
  }
  const { candidates, skipped } = checkChoices(catalog, [...levels.keys()], role.provider);
  // The same model at another effort would fail for the same reason, so it is no fallback.
  const distinct = [
    ...groupBy(candidates, ({ model }) => `${model.provider}/${model.model}`).values(),
  ].flatMap((same) => same.slice(0, 1));
  if (distinct.length > 0)
    return { candidates: distinct.map((one) => ({ ...one, level: levels.get(one.choice) })), skipped };
  const withoutModels = withoutList(catalog, role, position);
  const defaults = withoutModels.length > 0 ? withoutModels : providerDefaults(catalog, role);
  // The nearest thing to a model that is gone is another of its maker.
  const maker = makerOf(lists[0]?.choices[0]?.model ?? '');
  defaults.sort((a, b) => Number(b.model.maker === maker) - Number(a.model.maker === maker));
  return { candidates: defaults.map((one) => ({ ...one, level: 'provider' })), skipped };
}

function providerDefaults({ providers, listings }: Catalog, role: Definition): Candidate[] {
  return providers
    .filter((provider) => meets(provider, role.provider))
    .flatMap((provider) => {
      const own = listings.filter((listing) => listing.provider === provider);
      const listing = own.find(({ model }) => model.isDefault) ?? own[0];
      return listing ? candidateOf({ model: `${provider.name}/${listing.model.id}` }, listing) : [];
    });
}

/** The candidates that a role gets. Nobody chose the providers' defaults, so the first is not given fallbacks. */
export function chainFrom(role: Definition, candidates: Candidate[]): Candidate[] {
  return candidates[0]?.level === 'provider' && !role.fanout ? candidates.slice(0, 1) : candidates;
}

function withoutList(catalog: Catalog, role: Definition, position: number): Candidate[] {
  const standIn = catalog.providers.find((provider) => provider.standsIn === true);
  if (standIn === undefined) return role.fanout ? firstOfEachMaker(offeredTo(catalog, role)) : [];
  return (role.fanout ? ['a', 'b'] : ['']).map((letter) => {
    const tag = `${position + 1}${letter}`;
    const id = `simulated-${tag}`;
    return candidateOf({ model: id }, listingOf(standIn, { id, maker: `maker-${tag}` }));
  });
}

export function noModel(
  { providers }: Catalog,
  role: Definition,
  skipped: SkippedModel[],
  level?: Level,
): RoleProblem {
  const { selector, provider: required } = role;
  const roles = [selector];
  if (providers.length === 0) return noProvider(roles);
  const allowed = providers.filter((provider) => meets(provider, required));
  if (required !== undefined && allowed.length === 0) {
    const message = `${selector} requires the provider ${required}, which has not been added.`;
    return { code: 'no-model', roles, message, hint: `Add it: farero providers add ${required}` };
  }
  if (allowed.every(({ models, standsIn }) => models.length === 0 && standsIn !== true)) {
    const message = `${selector} has no model: ${allowed.map(({ name }) => name).join(', ')} offered none.`;
    return { code: 'no-model', roles, message, hint: 'List the provider\'s "models" in your settings.' };
  }

  const reasons = skipped.map(({ model, reason }) => `${model} (${reason})`).join('; ');
  const { package: name } = parseSelector(selector);
  const setup =
    name === undefined || level === 'flag'
      ? ''
      : `, or for the whole package: farero roles setup ${name}${fileFlag(level)}`;
  return {
    code: 'no-model',
    roles,
    message:
      reasons === '' ? `${selector} lists no model.` : `${selector} has no available model: ${reasons}.`,
    hint: `Choose one that your providers offer: ${replaceModels(selector, level)}${setup}`,
  };
}
