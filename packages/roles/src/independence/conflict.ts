import { replaceModels } from '../commands.ts';
import type { Independence } from '../context.ts';
import type { RoleProblem } from '../problem.ts';
import { displayNames } from '../selector.ts';
import { eligible, type Seat } from './seat.ts';

const NAMES_LISTED = 8;

export function conflict(seats: readonly Seat[], independence: Independence): RoleProblem {
  const roles = selectorsOf(seats);
  const candidates = seats.flatMap(eligible);
  const models = [...new Set(candidates.map(({ model }) => model.model))];
  const makers = new Set(candidates.map(({ model }) => model.maker));
  const oneMaker = independence === 'maker' && makers.size === 1;

  let cause = `there are too few different ${independence}s among ${list(models)}`;
  if (seats.length === 2) {
    const aliases = models.length > 1 ? ', which count as one model' : '';
    cause = `would both run on ${list(models)}${aliases}`;
    if (oneMaker) cause = `would both run on a model by ${list([...makers])} (${models.join(', ')})`;
  }
  const fixed = new Set(candidates.flatMap(({ model, fixed }) => (fixed ? [model.provider] : [])));
  if (fixed.size > 0) cause += `, since the agent of ${list([...fixed])} offers no choice of model`;
  const another = independence === 'maker' ? 'a model of another maker' : 'another model';
  const where = fixed.size > 0 ? ', on another provider' : '';
  return {
    code: 'not-independent',
    roles,
    message: `${list(displayNames(roles))} must be independent, but ${cause}.`,
    hint: `Give one ${another}${where}: ${setModel(seats)}`,
  };
}

export function onlyRouting(seat: Seat): RoleProblem {
  const { selector } = seat.role;
  const rivals = selectorsOf(seat.rivals);
  const aliases = list(seat.candidates.map(({ model }) => model.model));
  return {
    code: 'not-independent',
    roles: [selector, ...rivals],
    message: `${selector} must be independent of ${list(rivals)}, but ${aliases} could be any model.`,
    hint: `Name a model: ${setModel([seat])}`,
  };
}

export function searchLimit(seats: readonly Seat[]): RoleProblem {
  const roles = selectorsOf(seats);
  return {
    code: 'search-limit',
    roles,
    message: `The search for independent models for ${list(displayNames(roles))} reached its limit. An assignment may still exist.`,
    hint: `Give some of these roles a model that no other lists: ${setModel(seats)}`,
  };
}

function selectorsOf(seats: readonly Seat[]): string[] {
  return seats.map(({ role }) => role.selector);
}

/** The command to change the last role's model, since earlier roles get their first choice. */
function setModel(seats: readonly Seat[]): string {
  const last = seats.at(-1);
  const levels = new Set(seats.map(({ level }) => level));
  // A conflict within the project file is fixed there, so that it works without anyone's own settings.
  const isTeams = levels.has('project') && !levels.has('user') && !levels.has('flag');
  return replaceModels(last?.role.selector ?? 'SELECTOR', isTeams ? 'project' : last?.level);
}

function list(names: readonly string[]): string {
  const more = names.length - NAMES_LISTED;
  const shown = more > 1 ? [...names.slice(0, NAMES_LISTED), `${more} more`] : names;
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(' and ');
}
