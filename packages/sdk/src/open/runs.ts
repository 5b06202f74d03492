import {
  diffRuns,
  explainPruned,
  exportRun,
  listRuns,
  pruneRuns,
  runEvents,
  runStats,
  runTranscripts,
  showChanges,
  showRun,
  verifyRun,
} from '@farero/history';
import type { Runs } from '../api/runs.ts';
import type { Context } from '../context.ts';
import { listFindings } from '../runs/findings.ts';
import { idToChange, idToRead, locateQuery } from '../runs/locate.ts';

/** Each method turns a run's name into its id first. One that does more than read the store loads its code on first use. */
export function openRuns(context: Context): Runs {
  const { engine } = context;
  const toRead = (run: string): Promise<string> => idToRead(context, run);
  const toChange = (run: string): Promise<string> => idToChange(context, run);
  const withFiles = (idOf: typeof toRead, run: string): Promise<string> =>
    idOf(run).catch((error: unknown) => {
      throw explainPruned(run, error);
    });
  return {
    list: async (query = {}) => listRuns(engine, await locateQuery(context, query)),
    stats: async (query = {}) => runStats(engine, await locateQuery(context, query)),
    show: async (run) => showRun(engine, await toRead(run)),
    async *events(run, options) {
      const id = await toRead(run);
      if (!options?.follow) yield* runEvents(engine, id, options);
      else {
        const control = (await import('../runs/run-control.ts')).controlOf(context, id);
        yield* control.follow(id, (isLive) => runEvents(engine, id, options, isLive));
      }
    },
    transcript: async (run, task) => runTranscripts(engine, await toRead(run), task),
    findings: async (run) => listFindings(context, await toRead(run)),
    post: async (run, options = {}) =>
      (await import('../runs/post.ts')).postRun(context, await toChange(run), options),
    async *export(run, options) {
      yield* await exportRun(engine, await toRead(run), options);
    },
    diff: async (first, second) => diffRuns(engine, await toRead(first), await toRead(second)),
    verify: async (run) => verifyRun(engine, await toRead(run)),
    prune: async (options) => pruneRuns(engine, options),
    changes: async (run, { task } = {}) => showChanges(engine, await withFiles(toRead, run), task),
    apply: async (run, { task } = {}) =>
      (await import('../runs/apply-and-undo.ts')).applyRun(context, await withFiles(toChange, run), task),
    undo: async (run, options = {}) =>
      (await import('../runs/apply-and-undo.ts')).undoRun(engine, await withFiles(toChange, run), options),
    rerun: async (run, options = {}) =>
      (await import('../runs/rerun.ts')).rerun(context, await toChange(run), options),
    continue: async (run, text, options = {}) =>
      (await import('../runs/follow-up.ts')).continueRun(context, await toChange(run), text, options),
    fix: async (run, findings = [], options = {}) =>
      (await import('../runs/fix/fix.ts')).fixRun(context, await toChange(run), findings, options),
    wait: async (run, { signal } = {}) =>
      (await import('../runs/steer.ts')).waitForRun(context, await toRead(run), signal),
    resume: async (run, options = {}) =>
      (await import('../runs/steer.ts')).resumeRun(context, await toChange(run), options),
    answer: async (run, question, text, options = {}) =>
      (await import('../runs/steer.ts')).answerQuestion(
        context,
        await toChange(run),
        question,
        text,
        options,
      ),
    send: async (run, text) =>
      (await import('../runs/steer.ts')).sendMessage(context, await toChange(run), text),
    pause: async (run) => (await import('../runs/steer.ts')).stopRun(context, await toChange(run), 'pause'),
    cancel: async (run) => (await import('../runs/steer.ts')).stopRun(context, await toChange(run), 'cancel'),
  };
}
