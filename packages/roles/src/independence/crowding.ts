import type { Independence } from '../context.ts';
import type { Candidate } from '../models/availability.ts';
import { keyOf } from '../models/identity.ts';
import { eligible, makerKey, type Seat } from './seat.ts';

/**
 * Looks for roles that are all independent of each other and outnumber their models, such as a panel of twelve
 * on a provider with eleven. Counting shows at once what a search would have to try every permutation for.
 * Finding none proves nothing.
 */
export function findCrowd(seats: readonly Seat[], independence: Independence): Seat[] | undefined {
  for (const first of seats) {
    const crowd = new Set<Seat>();
    const places = new Set<string>();
    let joiners = [first, ...first.rivals];
    for (let seat = joiners.shift(); seat !== undefined; seat = joiners.shift()) {
      crowd.add(seat);
      for (const candidate of eligible(seat)) places.add(placeOf(candidate, independence));
      if (crowd.size > places.size) return seats.filter((member) => crowd.has(member));
      if (crowd.size + joiners.length <= places.size) break;
      const rivals = new Set(seat.rivals);
      joiners = joiners.filter((joiner) => rivals.has(joiner));
    }
  }
  return undefined;
}

/** Two candidates with the same key always clash. */
function placeOf(candidate: Candidate, independence: Independence): string {
  return independence === 'maker' ? makerKey(candidate) : candidate.names.slice(0, 1).map(keyOf).join();
}
