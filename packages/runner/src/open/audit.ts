import type { AuditRuns } from '../api/audit.ts';
import type { Engine } from '../engine.ts';

/** Every method turns a run's name into its id with one of these. They differ in how far `last` reaches. */
export type RunIds = Record<'idToRead' | 'idToActOn', (run: string) => Promise<string>>;

export function openAudit(engine: Engine, { idToRead, idToActOn }: RunIds): AuditRuns {
  return {
    diff: async (first, second) =>
      (await import('@farero/history')).diffRuns(engine, await idToRead(first), await idToRead(second)),
    verify: async (run) => (await import('@farero/history')).verifyRun(engine, await idToRead(run)),
    rerun: async (run, options = {}) =>
      (await import('../control/rerun.ts')).rerun(engine, await idToActOn(run), options),
    prune: async (options) => (await import('../pruning/prune.ts')).pruneRuns(engine, options),
  };
}
