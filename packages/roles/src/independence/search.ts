import type { Candidate } from '../models/availability.ts';
import { eligible, type Assignment, type Clash, type Seat } from './seat.ts';

/** What backtracking may cost. The problem contains graph colouring, so only a bound keeps every input quick. */
const SPARE_COMPARISONS = 2_000_000;

export type SearchResult =
  | { outcome: 'found'; assignment: Assignment }
  | { outcome: 'impossible'; seats: Seat[] }
  | { outcome: 'gave-up' };

/** `listed` finds the preferred assignment. `tightest-first` finds some assignment, on harder inputs too. */
export type Order = 'listed' | 'tightest-first';

interface Slot {
  seat: Seat;
  rivals: Slot[];
  /** The candidates that no model taken so far rules out. */
  open: readonly Candidate[];
  /** The slots whose models narrowed `open`. */
  narrowedBy: Slot[];
  taken?: Candidate;
}

/** The slots whose models led to a dead end, and every slot that it took to show that. */
interface DeadEnd {
  culprits: Set<Slot>;
  involved: Set<Slot>;
}

/**
 * Backtracking with forward checking and conflict-directed backjumping (Prosser, 1993): from a dead end it goes
 * straight back to the last role that had a part in it, so unrelated roles are not tried in every combination.
 */
export function search(seats: readonly Seat[], clash: Clash, order: Order): SearchResult {
  const slots = slotsOf(seats);
  const onePass = slots.reduce(
    (sum, { open, rivals }) => sum + slots.length + rivals.length * open.length,
    0,
  );
  let budget = onePass + SPARE_COMPARISONS;

  function extend(): 'found' | 'gave-up' | DeadEnd {
    const slot = order === 'listed' ? slots.find(isFree) : tightest(slots);
    if (slot === undefined) return 'found';
    const deadEnd = deadEndAt(slot);
    for (const candidate of slot.open) {
      // Finding the next slot takes a pass over all of them.
      budget -= slots.length;
      if (budget < 0) return 'gave-up';
      const result = attempt(slot, candidate);
      if (typeof result === 'string' || !result.culprits.delete(slot)) return result;
      for (const culprit of result.culprits) deadEnd.culprits.add(culprit);
      for (const other of result.involved) deadEnd.involved.add(other);
    }
    return deadEnd;
  }

  function attempt(slot: Slot, candidate: Candidate): 'found' | 'gave-up' | DeadEnd {
    slot.taken = candidate;
    const before = new Map<Slot, readonly Candidate[]>();
    for (const rival of slot.rivals) {
      budget -= isFree(rival) ? rival.open.length : 1;
      if (!isFree(rival) || !rival.open.some((other) => clash(candidate, other))) continue;
      before.set(rival, rival.open);
      rival.open = rival.open.filter((other) => !clash(candidate, other));
      rival.narrowedBy.push(slot);
    }
    const starved = slot.rivals.find((rival) => rival.open.length === 0);
    const result = starved === undefined ? extend() : deadEndAt(starved);
    if (result === 'found') return result;

    slot.taken = undefined;
    for (const [rival, open] of before) {
      rival.open = open;
      rival.narrowedBy.pop();
    }
    return result;
  }

  const result = extend();
  if (result === 'gave-up') return { outcome: 'gave-up' };
  if (result === 'found') {
    const pairs = slots.flatMap(({ seat, taken }) => (taken === undefined ? [] : [[seat, taken] as const]));
    return { outcome: 'found', assignment: new Map(pairs) };
  }
  const involved = slots.filter((slot) => result.involved.has(slot));
  return { outcome: 'impossible', seats: involved.map(({ seat }) => seat) };
}

function slotsOf(seats: readonly Seat[]): Slot[] {
  const slots = new Map<Seat, Slot>(
    seats.map((seat) => [seat, { seat, rivals: [], open: eligible(seat), narrowedBy: [] }]),
  );
  for (const [seat, slot] of slots) slot.rivals = seat.rivals.flatMap((rival) => slots.get(rival) ?? []);
  return [...slots.values()];
}

function isFree(slot: Slot): boolean {
  return slot.taken === undefined;
}

function deadEndAt(slot: Slot): DeadEnd {
  return { culprits: new Set(slot.narrowedBy), involved: new Set([slot]) };
}

/** The free slot with the fewest candidates left, and of those the one with the most rivals. */
function tightest(slots: readonly Slot[]): Slot | undefined {
  let best: Slot | undefined;
  for (const slot of slots.filter(isFree)) {
    if (!best || (slot.open.length - best.open.length || best.rivals.length - slot.rivals.length) < 0)
      best = slot;
  }
  return best;
}
