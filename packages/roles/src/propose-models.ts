import type { ModelChoice } from '@farero/manifest';
import type { RoleContext } from './context.ts';
import { definitionOf, type Definition } from './definition.ts';
import { assign } from './independence/assign.ts';
import { eligible, seatAll, type Assignment, type Seat } from './independence/seat.ts';
import { MAX_CHOICES } from './limits.ts';
import { checkChoices, type Candidate } from './models/availability.ts';
import { catalogOf, type Catalog } from './models/catalog.ts';
import { firstOfEachMaker, noModel, noProvider, offeredTo, optionsOf } from './options.ts';
import { refuse, type Outcome } from './problem.ts';
import { parseSelector } from './selector.ts';
import { independenceOf, modelListOf } from './settings.ts';

export interface ProposedModels {
  selector: string;
  /** Whether `models` has to be saved. If not, it is the list that the role has already. */
  changed: boolean;
  models: readonly ModelChoice[];
}

export type Proposal = Outcome<{ roles: ProposedModels[] }>;

/** Finds models for all the roles of a package at once, so that they suit each of its templates. */
export function proposeModels(context: RoleContext, packageName: string): Proposal {
  const selectors = [...context.packageRoles.keys()].filter(
    (key) => parseSelector(key).package === packageName,
  );
  if (context.providers.length === 0) return refuse(noProvider(selectors));

  const catalog = catalogOf(context.providers);
  const roles = selectors.flatMap((selector) => definitionOf(context, selector) ?? []);
  const seats = seatAll(roles.map((role, position) => entryOf(context, catalog, role, position)));
  const stranded = seats.filter(({ candidates }) => candidates.length === 0);
  if (stranded.length > 0) return refuse(...stranded.map(({ role }) => noModel(catalog, role, [])));

  // Roles whose lists work go first, so that a substitute does not take their model.
  const byClaim = seats.toSorted((a, b) => Number(a.current.length === 0) - Number(b.current.length === 0));
  const assigned = assign(byClaim, independenceOf(context));
  if (!assigned.ok) return assigned;

  const proposed = seats.map((seat): ProposedModels => {
    const { role, choices, current } = seat;
    const stays = current.some((candidate) => candidate === assigned.heads.get(seat));
    if (stays) return { selector: role.selector, changed: false, models: choices };
    const models = newListOf(seat, assigned.heads).map((candidate) => choiceFor(catalog, role, candidate));
    return { selector: role.selector, changed: true, models };
  });
  return { ok: true, roles: proposed };
}

interface Entry extends Omit<Seat, 'rivals'> {
  /** The role's list as it stands, and what is available of it. */
  choices: readonly ModelChoice[];
  current: Candidate[];
}

/** Prefers the role's list, then the package's, then the package's without options, then anything offered. */
function entryOf(context: RoleContext, catalog: Catalog, role: Definition, position: number): Entry {
  const list = modelListOf(context, role.selector);
  const current = optionsOf(catalog, role, list, position).candidates;
  const packaged = context.packageRoles.get(role.selector)?.models ?? [];
  const plain = packaged.map(({ model }) => ({ model }));
  const close = checkChoices(catalog, [...packaged, ...plain], role.provider).candidates;
  return {
    role,
    choices: list.choices,
    current,
    candidates: [...current, ...close, ...offeredTo(catalog, role)],
  };
}

/** A fanout role also gets a model of each other maker. A run leaves out those that its rivals have. */
function newListOf(seat: Seat, heads: Assignment): Candidate[] {
  const head = heads.get(seat);
  if (head === undefined) return [];
  return seat.role.fanout ? firstOfEachMaker([head, ...eligible(seat)]).slice(0, MAX_CHOICES) : [head];
}

/** Names the provider only where the bare model would lead elsewhere, so that the list suits other people too. */
function choiceFor(catalog: Catalog, role: Definition, { choice, model }: Candidate): ModelChoice {
  const reached = checkChoices(catalog, [choice], role.provider).candidates[0]?.model;
  const isSame = reached?.provider === model.provider && reached.model === model.model;
  return isSame ? choice : { ...choice, model: `${model.provider}/${model.model}` };
}
