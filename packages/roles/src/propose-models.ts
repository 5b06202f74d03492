import type { ModelChoice } from '@farero/manifest';
import type { Independence, RoleContext } from './context.ts';
import { definitionOf, type Definition } from './definition.ts';
import { assign } from './independence/assign.ts';
import { connectedGroups, eligible, seatAll, type Assignment, type Seat } from './independence/seat.ts';
import { MAX_CHOICES } from './limits.ts';
import { checkChoices, type Candidate } from './models/availability.ts';
import { catalogOf, type Catalog } from './models/catalog.ts';
import { firstOfEachMaker, noModel, noProvider, offeredTo, optionsOf } from './options.ts';
import { refuse, type Outcome } from './problem.ts';
import { parseSelector } from './selector.ts';
import { independenceOf, modelListOf } from './settings.ts';

/** Each round is a full search, so after this many, every role connected to a conflict may leave its list. */
const CAREFUL_ROUNDS = 2;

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

  const assigned = assignKeepingLists(seats, independenceOf(context));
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
  /** Everything it could run on, starting with `current`. */
  possible: Candidate[];
}

/** Holds each role to its own list, and frees only those that turn out to be part of a conflict. */
function assignKeepingLists(seats: (Entry & Seat)[], independence: Independence): ReturnType<typeof assign> {
  const held = new Set(seats.filter(({ current }) => current.length > 0));
  // Roles whose lists work go first, so that a substitute does not take their first choice.
  const order = [...held, ...seats.filter((seat) => !held.has(seat))];
  for (let round = 1; ; round++) {
    for (const seat of seats) seat.candidates = held.has(seat) ? seat.current : seat.possible;
    const assigned = assign(order, independence);
    if (assigned.ok) return assigned;
    const inConflict = new Set(assigned.problems.flatMap(({ roles }) => roles));
    const isInConflict = ({ role }: Seat): boolean => inConflict.has(role.selector);
    const blamed =
      round <= CAREFUL_ROUNDS
        ? seats.filter(isInConflict)
        : connectedGroups(seats).flatMap((group) => (group.some(isInConflict) ? group : []));
    const freed = [...held].filter((seat) => blamed.includes(seat));
    if (freed.length === 0) return assigned;
    for (const seat of freed) held.delete(seat);
  }
}

/** Prefers the role's list, then the package's, then the package's without options, then anything offered. */
function entryOf(context: RoleContext, catalog: Catalog, role: Definition, position: number): Entry {
  const list = modelListOf(context, role.selector);
  const current = optionsOf(catalog, role, list, position).candidates;
  const packaged = context.packageRoles.get(role.selector)?.models ?? [];
  const plain = packaged.map(({ model }) => ({ model }));
  const close = checkChoices(catalog, [...packaged, ...plain], role.provider).candidates;
  const possible = [...current, ...close, ...offeredTo(catalog, role)];
  return { role, choices: list.choices, current, possible, candidates: possible };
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
