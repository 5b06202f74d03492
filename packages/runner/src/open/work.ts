import type { WorkRuns } from '../api/work.ts';
import type { Engine } from '../engine.ts';
import type { RunIds } from './audit.ts';
import { lazily } from './lazily.ts';

const acting = lazily(() => import('../checkout/apply-and-undo.ts'));

export function openWork(engine: Engine, { idToRead, idToActOn }: RunIds): WorkRuns {
  const find = (idOf: typeof idToRead, run: string): Promise<string> =>
    idOf(run).catch(async (error: unknown) => {
      throw (await import('../checkout/missing-record.ts')).explainPruned(run, error);
    });
  return {
    changes: async (run, { task } = {}) =>
      (await import('../checkout/show-changes.ts')).showChanges(engine, await find(idToRead, run), task),
    apply: async (run, { task } = {}) => (await acting()).applyRun(engine, await find(idToActOn, run), task),
    undo: async (run, options = {}) => (await acting()).undoRun(engine, await find(idToActOn, run), options),
  };
}
