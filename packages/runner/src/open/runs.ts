import { isMirror } from '@farero/store';
import type { Runs } from '../api/farero.ts';
import type { Engine } from '../engine.ts';
import { openAudit } from './audit.ts';
import { lazily } from './lazily.ts';

const history = lazily(() => import('@farero/history'));
const locate = lazily(() => import('../control/locate.ts'));
const remote = lazily(() => import('../control/remote.ts'));
const steer = lazily(() => import('../control/steer.ts'));

export function openRuns(engine: Engine): Runs {
  const idOf = async (run: string): Promise<string> => (await locate()).locateRun(engine, run);
  return {
    list: async (query) => {
      await (await locate()).refreshListed(engine, query);
      return (await history()).listRuns(engine, query);
    },
    stats: async (query) => {
      await (await locate()).refreshListed(engine, query);
      return (await history()).runStats(engine, query);
    },
    show: async (run) => (await history()).showRun(engine, await idOf(run)),
    async *events(run, options) {
      const id = await idOf(run);
      if (options?.follow && isMirror(engine.database, id))
        yield* (await remote()).followRemoteEvents(engine, id, options);
      else yield* (await history()).runEvents(engine, id, options);
    },
    transcript: async (run, task) => (await history()).runTranscripts(engine, await idOf(run), task),
    async *export(run, options) {
      yield* await (await history()).exportRun(engine, await idOf(run), options);
    },
    wait: async (run, { signal } = {}) =>
      (await import('../control/wait.ts')).waitForRun(engine, await idOf(run), signal),
    ...openAudit(engine, idOf),
    resume: async (run, options = {}) =>
      (await import('../control/take-over.ts')).resumeRun(engine, await idOf(run), options),
    continue: async (run, text, options = {}) =>
      (await import('../control/follow-up.ts')).continueRun(engine, await idOf(run), text, options),
    answer: async (run, question, text, options = {}) =>
      (await steer()).answerQuestion(engine, await idOf(run), question, text, options),
    send: async (run, text) => (await steer()).sendMessage(engine, await idOf(run), text),
    pause: async (run) => (await steer()).stopRun(engine, await idOf(run), 'pause'),
    cancel: async (run) => (await steer()).stopRun(engine, await idOf(run), 'cancel'),
  };
}
