import type { Independence } from '../context.ts';
import type { Candidate } from '../models/availability.ts';
import { formatModelChoice } from '../models/choice.ts';
import type { SkippedModel } from '../resolved-role.ts';
import { clashUnder, type Assignment, type Seat } from './seat.ts';

export interface Chain {
  /** In the order of the role's list. */
  kept: Candidate[];
  skipped: SkippedModel[];
}

/** Grows each assigned model into a chain, keeping every fallback that leaves rivals' chains disjoint. */
export function growChains(heads: Assignment, independence: Independence): (seat: Seat) => Chain {
  const clash = clashUnder(independence);
  const held = new Map([...heads].map(([seat, head]) => [seat, [head]]));
  const reasons = new Map<Candidate, string>();
  const heldBy = (seat: Seat): Candidate[] => held.get(seat) ?? [];

  function obstacleTo(seat: Seat, candidate: Candidate): string | undefined {
    for (const rival of seat.rivals) {
      const rule = `it must be independent of ${rival.role.selector}`;
      if (candidate.names.length === 0) return `${rule}, and this alias could be any model`;
      const taken = heldBy(rival).find((other) => clash(candidate, other))?.model;
      if (taken === undefined) continue;
      return `${rule}, which has ${taken.model}${independence === 'maker' ? ` by ${taken.maker}` : ''}`;
    }
    return undefined;
  }

  function keepWhere(wanted: (seat: Seat, candidate: Candidate) => boolean): void {
    for (const [seat, chain] of held) {
      for (const candidate of seat.candidates) {
        if (chain.includes(candidate) || !wanted(seat, candidate)) continue;
        const reason = obstacleTo(seat, candidate);
        if (reason === undefined) chain.push(candidate);
        else reasons.set(candidate, reason);
      }
    }
  }

  // A fanout role really uses the first model of each maker, so these come before anyone's fallbacks.
  keepWhere(
    (seat, { model }) =>
      seat.role.fanout !== undefined && heldBy(seat).every((other) => other.model.maker !== model.maker),
  );
  keepWhere(() => true);

  return (seat) => ({
    kept: seat.candidates.filter((candidate) => !reasons.has(candidate)),
    skipped: seat.candidates.flatMap((candidate) => {
      const reason = reasons.get(candidate);
      return reason === undefined ? [] : [{ model: formatModelChoice(candidate.choice), reason }];
    }),
  });
}
