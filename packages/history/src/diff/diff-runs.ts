import { readPlan, type Store } from '@farero/store';
import { requireRun, statusOf } from '../find-run.ts';
import { listingOf } from '../list-runs.ts';
import type { RunListing } from '../run-view.ts';
import { compareFacts, type Difference } from './difference.ts';
import { SECTIONS } from './fact.ts';
import { planFacts } from './plan-facts.ts';
import { resultFacts } from './result-facts.ts';

export interface RunDiff {
  runs: [RunListing, RunListing];
  /** Grouped by section. `before` is of the first run. */
  differences: Difference[];
}

export function diffRuns(store: Store, first: string, second: string): RunDiff {
  const { database } = store;
  const [a, b] = [requireRun(store, first), requireRun(store, second)];
  const [statusA, statusB] = [statusOf(store, a), statusOf(store, b)];
  const facts = database.read(() => {
    const [planA, planB] = [readPlan(database, a), readPlan(database, b)];
    return [
      [...planFacts(planA, a.limits, planB), ...resultFacts(database, a, statusA)],
      [...planFacts(planB, b.limits, planA), ...resultFacts(database, b, statusB)],
    ] satisfies [unknown, unknown];
  });
  return {
    runs: [listingOf(database, a, statusA), listingOf(database, b, statusB)],
    differences: compareFacts(...facts).sort(
      (one, other) => SECTIONS.indexOf(one.section) - SECTIONS.indexOf(other.section),
    ),
  };
}
