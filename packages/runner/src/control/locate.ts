import { existsSync } from 'node:fs';
import { codeOf, FareroError } from '@farero/base';
import { findRun, requireRun, type RunQuery } from '@farero/history';
import { isMirror, readUnendedMirrors } from '@farero/store';
import type { Engine } from '../engine.ts';

const WHOLE_ID = /^[0-9a-f]{12}$/;

/** The id of the run that `name` means. If that is on Temporal, its mirror is brought up to date. */
export async function locateRun(engine: Engine, name: string): Promise<string> {
  let id: string;
  try {
    id = findRun(engine, name);
  } catch (error) {
    // Another machine may have started it.
    if (codeOf(error) !== 'unknown-run' || !WHOLE_ID.test(name) || !process.env.TEMPORAL_ADDRESS) throw error;
    await (await engine.temporal)?.refresh(name).catch((cause: unknown) => {
      throw codeOf(cause) === 'temporal-not-set-up' ? error : cause;
    });
    return findRun(engine, name);
  }
  // An operation that is done again must not turn on a run that has been started since.
  if (name === 'last') id = engine.operation?.atFirst('last', id) ?? id;
  if (isMirror(engine.database, id) && requireRun(engine, id).endedAt === undefined)
    await (await engine.temporal)?.refresh(id);
  return id;
}

/** Unless Temporal's runs are asked for, a server that is down must not hide the local ones. */
export async function refreshListed(engine: Engine, query: Pick<RunQuery, 'engine'> = {}): Promise<void> {
  if (query.engine === 'temporal') return (await engine.temporal)?.refreshAll();
  // The query has yet to be checked, and a wrong one must not create a home folder.
  if (query.engine === 'local' || !existsSync(engine.home.database)) return;
  for (const id of readUnendedMirrors(engine.database)) {
    try {
      await (await engine.temporal)?.refresh(id);
    } catch (error) {
      if (!(error instanceof FareroError)) throw error;
      if (error.code !== 'history-gone') return;
    }
  }
}
