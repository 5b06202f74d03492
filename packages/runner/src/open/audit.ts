import type { AuditRuns } from '../api/audit.ts';
import type { Engine } from '../engine.ts';

export function openAudit(engine: Engine, idOf: (run: string) => Promise<string>): AuditRuns {
  return {
    diff: async (first, second) =>
      (await import('@farero/history')).diffRuns(engine, await idOf(first), await idOf(second)),
    verify: async (run) => (await import('@farero/history')).verifyRun(engine, await idOf(run)),
    rerun: async (run, options = {}) =>
      (await import('../control/rerun.ts')).rerun(engine, await idOf(run), options),
    prune: async (options) => (await import('../pruning/prune.ts')).pruneRuns(engine, options),
  };
}
