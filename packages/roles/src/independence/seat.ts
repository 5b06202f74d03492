import type { Independence } from '../context.ts';
import { namesOf, type Definition } from '../definition.ts';
import type { Candidate } from '../models/availability.ts';
import { mayBeOne } from '../models/identity.ts';
import type { Level } from '../resolved-role.ts';

/** A role that needs a model, as a node in the graph of who is independent of whom. */
export interface Seat {
  role: Definition;
  /** In order of preference. */
  candidates: readonly Candidate[];
  /** The roles that this one must be independent of. */
  rivals: Seat[];
  /** Where the candidates were chosen. */
  level?: Level;
}

/** One model for each seat. */
export type Assignment = Map<Seat, Candidate>;

/** Whether two independent roles may not use these two candidates. */
export type Clash = (a: Candidate, b: Candidate) => boolean;

export function clashUnder(independence: Independence): Clash {
  return independence === 'maker' ? (a, b) => makerKey(a) === makerKey(b) || shareName(a, b) : shareName;
}

/** Two models of unknown makers are not taken to share one. */
export function makerKey({ model, makerUnknown }: Candidate): string {
  return makerUnknown ? `maker of ${model.model}` : model.maker;
}

/** Makes independence symmetric, and drops what was declared about roles that are not among `entries`. */
export function seatAll<Entry extends Omit<Seat, 'rivals'>>(entries: readonly Entry[]): (Entry & Seat)[] {
  const seats = entries.map((entry): Entry & Seat => ({ ...entry, rivals: [] }));
  const declared = new Map(entries.map(({ role }) => [role, new Set(role.independentFrom)]));
  const declares = (a: Seat, b: Seat): boolean =>
    namesOf(b.role).some((name) => declared.get(a.role)?.has(name));
  for (const seat of seats) {
    seat.rivals = seats.filter((other) => other !== seat && (declares(seat, other) || declares(other, seat)));
  }
  return seats;
}

/** The candidates that can be independent at all. A routing alias suits only a role with no rival. */
export function eligible({ candidates, rivals }: Seat): readonly Candidate[] {
  return rivals.length === 0 ? candidates : candidates.filter(({ names }) => names.length > 0);
}

/** Splits the seats into groups that do not constrain each other, keeping their order. */
export function connectedGroups(seats: readonly Seat[]): Seat[][] {
  const groups: Seat[][] = [];
  const left = new Set(seats);
  for (const first of left) {
    const group = new Set([first]);
    for (const seat of group) {
      left.delete(seat);
      for (const rival of seat.rivals) group.add(rival);
    }
    groups.push(seats.filter((seat) => group.has(seat)));
  }
  return groups;
}

function shareName(a: Candidate, b: Candidate): boolean {
  return a.names.some((name) => b.names.some((other) => mayBeOne(name, other)));
}
