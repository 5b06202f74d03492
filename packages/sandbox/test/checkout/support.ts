import { join } from 'node:path';
import {
  applyWork,
  beginRound,
  CheckoutRecord,
  endRound,
  inspectWorkspace,
  listChanges,
  makePatch,
  readRoundChanges,
  undoSteps,
  UserEnvironment,
} from '../../src/index.ts';
import { env, shell, temporaryFolder } from '../support/files.ts';

/** The record of a run in `folder`, with the steps of a run as functions. */
export async function openRecord(folder, { sandboxed = false, hidden = [] } = {}) {
  const { workspace } = await inspectWorkspace(folder, { env });
  const record = new CheckoutRecord(join(temporaryFolder(), 'record'), workspace, env);
  const begin = () => beginRound(record, { user: new UserEnvironment(folder, env), sandboxed, hidden });
  return {
    record,
    begin,
    /** A whole round, in which a writer runs a shell script or a function. */
    async round(writer) {
      await begin();
      const result = await (typeof writer === 'string' ? shell(writer, folder) : writer());
      if (result?.code) throw new Error(result.stderr);
      await endRound(record);
    },
    changed: async () =>
      listChanges((await readRoundChanges(record)).changes).map(
        ({ change, path, ignored }) => `${change} ${path}${ignored ? ' (ignored)' : ''}`,
      ),
    patch: async () => makePatch(record, (await readRoundChanges(record)).changes),
    undo: (approve?) => undoSteps(record, approve),
    apply: (...saved) =>
      applyWork(record, {
        works: saved.map(({ branch, from, to, earlier = [] }) => ({ branch, from, to, earlier })),
        withRounds: true,
        sandboxed,
      }),
  };
}
