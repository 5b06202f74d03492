import { isMirror } from '@farero/store';
import type { Runs } from '../api/farero.ts';
import type { Engine } from '../engine.ts';
import { openAudit, type RunIds } from './audit.ts';
import { lazily } from './lazily.ts';
import { openWork } from './work.ts';

const history = lazily(() => import('@farero/history'));
const locate = lazily(() => import('../control/locate.ts'));
const remote = lazily(() => import('../control/remote.ts'));
const steer = lazily(() => import('../control/steer.ts'));

export function openRuns(engine: Engine): Runs {
  const ids: RunIds = {
    idToRead: async (run) => (await locate()).idToRead(engine, run),
    idToActOn: async (run) => (await locate()).idToActOn(engine, run),
  };
  const { idToRead, idToActOn } = ids;
  return {
    list: async (query = {}) =>
      (await history()).listRuns(engine, await (await locate()).locateQuery(engine, query)),
    stats: async (query = {}) =>
      (await history()).runStats(engine, await (await locate()).locateQuery(engine, query)),
    show: async (run) => (await history()).showRun(engine, await idToRead(run)),
    async *events(run, options) {
      const id = await idToRead(run);
      if (options?.follow && isMirror(engine.database, id))
        yield* (await remote()).followRemoteEvents(engine, id, options);
      else yield* (await history()).runEvents(engine, id, options);
    },
    transcript: async (run, task) => (await history()).runTranscripts(engine, await idToRead(run), task),
    async *export(run, options) {
      yield* await (await history()).exportRun(engine, await idToRead(run), options);
    },
    wait: async (run, { signal } = {}) =>
      (await import('../control/wait.ts')).waitForRun(engine, await idToRead(run), signal),
    ...openAudit(engine, ids),
    ...openWork(engine, ids),
    resume: async (run, options = {}) =>
      (await import('../control/take-over.ts')).resumeRun(engine, await idToActOn(run), options),
    continue: async (run, text, options = {}) =>
      (await import('../control/follow-up.ts')).continueRun(engine, await idToActOn(run), text, options),
    answer: async (run, question, text, options = {}) =>
      (await steer()).answerQuestion(engine, await idToActOn(run), question, text, options),
    send: async (run, text) => (await steer()).sendMessage(engine, await idToActOn(run), text),
    pause: async (run) => (await steer()).stopRun(engine, await idToActOn(run), 'pause'),
    cancel: async (run) => (await steer()).stopRun(engine, await idToActOn(run), 'cancel'),
  };
}
