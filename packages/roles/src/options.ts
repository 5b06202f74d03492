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
export function optionsOf(
  catalog: Catalog,
  role: Definition,
  { choices, level }: ModelList,
  position = 0,
): Options {
  const problem = checkChoiceCount(role.selector, choices.length, level);
  if (problem !== undefined) return { candidates: [], skipped: [], problem };

  const found =
    choices.length > 0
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
