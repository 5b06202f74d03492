import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openDatabase, resolveHome } from '@farero/store';
import { onTestFinished } from 'vitest';
import { playRun, seedPlan } from '../seed.ts';
import { listRuns } from '@farero/history';

/** An empty home, or a copy of `from`. */
export function createArchive(from?: string) {
  const home = resolveHome({ FARERO_HOME: mkdtempSync(path.join(tmpdir(), 'farero-')) });
  if (from) cpSync(from, home.folder, { recursive: true });
  const database = openDatabase(home);
  onTestFinished(() => {
    database.close();
    rmSync(home.folder, { recursive: true });
  });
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
