import type { Fact } from '../diff/fact.ts';

/** One line in the listing of a plan or a role. */
export interface PlanFact {
  label: string;
  value: string;
  /** Follows the value directly, so it brings its own space or colon. Shown faintly where that is possible. */
  suffix: string;
}

/** A fact as people read it, beside the exact values that `runs diff` compares. Either half may be absent. */
export interface Entry extends Partial<PlanFact> {
  compared?: Fact[];
}

/** The entries that have something to show. */
export function shownFacts(entries: Entry[]): PlanFact[] {
  return entries.flatMap(({ label, value = '', suffix = '' }) =>
    label === undefined || value + suffix === '' ? [] : { label, value, suffix },
  );
}

export function comparedFacts(entries: Entry[]): Fact[] {
  return entries.flatMap(({ compared = [] }) => compared);
}
