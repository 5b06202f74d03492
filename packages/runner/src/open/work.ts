import type { WorkRuns } from '../api/work.ts';
import type { Engine } from '../engine.ts';
import { lazily } from './lazily.ts';

const acting = lazily(() => import('../checkout/apply-and-undo.ts'));

export function openWork(engine: Engine, idOf: (run: string) => Promise<string>): WorkRuns {
  const find = (run: string): Promise<string> =>
    idOf(run).catch(async (error: unknown) => {
      throw (await import('../checkout/refusals.ts')).explainPruned(run, error);
    });
  return {
    changes: async (run, { task } = {}) =>
      (await import('../checkout/show-changes.ts')).showChanges(engine, await find(run), task),
    apply: async (run, options = {}) => (await acting()).applyRun(engine, await find(run), options),
    undo: async (run, options = {}) => (await acting()).undoRun(engine, await find(run), options),
  };
}
