import { openHome } from '../../../../tools/testing/open-home.ts';
import { playRun, seedPlan } from '../../../../tools/testing/seed.ts';
import { listRuns } from '../../src/index.ts';

/** An empty home, or a copy of `from`. */
export function createArchive(from?: string) {
  const { home, database } = openHome(from);
  const add = (id, { plan, ...script } = {}) =>
    playRun(database, id, { plan: seedPlan(plan), report: 'Done.', startedAt: 0, stepMs: 10, ...script });
  const ids = (query) => listRuns({ home, database }, query).map(({ id }) => id);
  return { home, database, add, ids };
}

export const used = (tokens, cost = null, costSource = cost === null ? 'unknown' : 'reported') => ({
  inputTokens: tokens,
  outputTokens: null,
  cost,
  costSource,
});
