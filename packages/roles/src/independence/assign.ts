import type { Independence } from '../context.ts';
import { refuse, type Outcome, type RoleProblem } from '../problem.ts';
import { conflict, onlyRouting, searchLimit } from './conflict.ts';
import { findCrowd } from './crowding.ts';
import { search, type SearchResult } from './search.ts';
import { clashUnder, connectedGroups, eligible, type Assignment, type Seat } from './seat.ts';

/** Gives each seat one model that clashes with no rival's, favouring earlier seats and earlier candidates. */
export function assign(seats: readonly Seat[], independence: Independence): Outcome<{ heads: Assignment }> {
  const unplaceable = seats.filter((seat) => eligible(seat).length === 0);
  if (unplaceable.length > 0) return refuse(...unplaceable.map(onlyRouting));

  const heads: Assignment = new Map();
  const problems: RoleProblem[] = [];
  for (const group of connectedGroups(seats)) {
    const result = solve(group, independence);
    if (result.outcome === 'found') for (const [seat, head] of result.assignment) heads.set(seat, head);
    else if (result.outcome === 'impossible') problems.push(conflict(result.seats, independence));
    else problems.push(searchLimit(group));
  }
  return problems.length === 0 ? { ok: true, heads } : refuse(...problems);
}

function solve(group: readonly Seat[], independence: Independence): SearchResult {
  const clash = clashUnder(independence);
  const preferred = search(group, clash, 'listed');
  if (preferred.outcome !== 'gave-up') return preferred;
  const crowd = findCrowd(group, independence);
  if (crowd !== undefined) return { outcome: 'impossible', seats: crowd };
  // A valid assignment that bends the order of preference serves better than a refusal.
  return search(group, clash, 'tightest-first');
}
