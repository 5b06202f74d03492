import {
  followTranscript,
  lastEventAt,
  loadRenderMarkdown,
  openDiff,
  prepareSearch,
  readCheckRound,
  readWorkState,
  showLiveTasks,
  statsVersion,
  transcriptPage,
  versionOf,
} from '@farero/history';
import { Engine, readWorkflows } from '@farero/store';
import type { TemporalRuns } from '@farero/temporal';
import type { FareroOptions } from '../api/farero.ts';
import type { FrontEnd } from '../api/front-end.ts';
import type { Context } from '../context.ts';
import { chooseOperationId } from '../operations/ids.ts';
import { idToChange, idToRead } from '../runs/locate.ts';
import { fareroOf } from './farero.ts';

/** Opens a home folder for the CLI or the console. Nothing is read or created until a method needs it. */
export function openFrontEnd({ home, cwd, onWarning = () => undefined }: FareroOptions = {}): FrontEnd {
  const engine = new Engine({ home, cwd });
  let client: Promise<TemporalRuns> | undefined;
  const connect = async (): Promise<TemporalRuns> =>
    new (await import('@farero/temporal')).TemporalRuns(engine);
  return {
    ...frontEndOf({ engine, warn: onWarning, temporal: () => (client ??= connect()) }),
    close: () => {
      client?.then((runs) => runs.close()).catch(() => undefined);
      engine.close();
    },
  };
}

function frontEndOf(context: Context): FrontEnd {
  const { engine } = context;
  const farero = fareroOf(context);
  return {
    ...farero,
    homeFolder: engine.home.folder,
    cwd: engine.cwd,
    plugins: {
      ...farero.plugins,
      validate: async (source) => (await import('@farero/agent-files')).validatePackage(source),
      pack: async (folder, out) => {
        const { refusePrivateFiles } = await import('@farero/plugins');
        return (await import('@farero/agent-files')).packPackage(folder, out, (files) =>
          refusePrivateFiles(folder, files),
        );
      },
      sign: async (folder, options) => (await import('@farero/plugins')).signDirectory(folder, options),
      configDetails: async (name) => (await import('@farero/plugins')).showConfigDetails(engine, name),
      changeConfig: async (name, key, change) =>
        (await import('@farero/plugins')).changeConfig(engine, name, key, change),
      keyVersions: async (name) => (await import('@farero/plugins')).listKeyVersions(engine, name),
      changeKey: async (name, key, change) =>
        (await import('@farero/plugins')).changeKey(engine, name, key, change),
    },
    roles: {
      ...farero.roles,
      models: async () => (await import('@farero/planner')).listModels(engine),
      details: async (role) => (await import('@farero/planner')).showRoleDetails(engine, role),
      add: async (name, role) => (await import('@farero/planner')).addRole(engine, name, role),
      changeModels: async (role, change) =>
        (await import('@farero/planner')).changeModels(engine, role, change),
      changeBinding: async (role, change) =>
        (await import('@farero/planner')).changeBinding(engine, role, change),
      changeDefinition: async (name, change) =>
        (await import('@farero/planner')).changeDefinition(engine, name, change),
    },
    runs: {
      ...farero.runs,
      findToRead: (run) => idToRead(context, run),
      findToChange: (run) => idToChange(context, run),
      liveTasks: (id) => showLiveTasks(engine, id),
      version: (id) => versionOf(engine, id),
      lastEventAt: (id) => lastEventAt(engine, id),
      checkRound: (run) => readCheckRound(engine.database, run),
      workState: (run) => readWorkState(engine, run),
      openDiff: async (run) => {
        const masker = await (await import('@farero/planner')).maskerOfSettings(engine);
        return openDiff(engine, run, (line) => masker.mask(line));
      },
      transcriptPage: (id, task, page) => transcriptPage(engine, id, task, page),
      async *followTranscript(id, options) {
        const control = (await import('../runs/run-control.ts')).controlOf(context, id);
        yield* control.follow(id, (isLive) => followTranscript(engine, id, options, isLive));
      },
      prepareSearch: () => prepareSearch(engine),
      workflows: () => readWorkflows(engine.database),
      statsVersion: () => statsVersion(engine),
    },
    operations: {
      chooseId: chooseOperationId,
      begin: async (request) =>
        (await import('../operations/begin.ts')).beginOperation(engine, request, (operation) =>
          frontEndOf({ ...context, operation }),
        ),
      inspect: async (id) =>
        (await import('../operations/begin.ts')).inspectOperation(engine, chooseOperationId(id)),
    },
    temporal: {
      setUp: async (onProgress) => (await import('@farero/temporal')).installSdk(engine.home, { onProgress }),
      work: async (options) => (await import('@farero/temporal')).runWorker(engine, options),
    },
    serveChat: async (options) => (await import('../chat/server.ts')).serveChat(engine, options),
    renderMarkdown: async (text) => (await loadRenderMarkdown())(text),
  };
}
