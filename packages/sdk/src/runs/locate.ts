import { existsSync } from 'node:fs';
import { FareroError, hasCode } from '@farero/base';
import {
  findRun,
  repositoriesBelow,
  repositoriesHere,
  repositoryOf,
  requireRun,
  type RunQuery,
} from '@farero/history';
import { isMirror, readLatestRunIds, readRepository, readUnendedMirrors, type Engine } from '@farero/store';
import type { Context } from '../context.ts';

const WHOLE_ID = /^[0-9a-f]{12}$/;

/** For a command that only reads. If this repository has no run, `last` is the latest of all. */
export async function idToRead(context: Context, name: string): Promise<string> {
  const id = await locateRun(context, name);
  const elsewhere = name === 'last' ? otherFolderOf(context.engine, id) : undefined;
  if (elsewhere !== undefined)
    context.warn(`${repositoryOf(context.engine.cwd)} has no run, so last is ${id}, of ${elsewhere}.`);
  return refreshMirror(context, id);
}

/** For a command that changes a run or its files. Only an id can name a run outside the working folder. */
export async function idToChange(context: Context, name: string): Promise<string> {
  const id = await locateRun(context, name);
  const elsewhere = otherFolderOf(context.engine, id);
  if (elsewhere !== undefined && name === 'last' && !repositoriesBelow(context.engine).includes(elsewhere)) {
    const message = `${repositoryOf(context.engine.cwd)} has no run. The latest is ${id}, of ${elsewhere}.`;
    throw new FareroError('usage', 'no-run-here', message, {
      hint: `If you mean that one, give ${id} in place of last.`,
    });
  }
  if (elsewhere !== undefined) context.warn(`Run ${id} belongs to another folder: ${elsewhere}`);
  return refreshMirror(context, id);
}

async function locateRun(context: Context, name: string): Promise<string> {
  if (name === 'last') return lastRun(context);
  try {
    return findRun(context.engine, name);
  } catch (error) {
    // Another machine may have started it.
    if (!hasCode(error, 'unknown-run') || !WHOLE_ID.test(name) || !process.env.TEMPORAL_ADDRESS) throw error;
    await (await context.temporal?.())?.refresh(name).catch((cause: unknown) => {
      throw hasCode(cause, 'temporal-not-set-up') ? error : cause;
    });
    return findRun(context.engine, name);
  }
}

/** The latest run of this repository, or else of the projects in this folder, or else of all. */
function lastRun(context: Context): string {
  const latestOf = (repositories: string[]): string | undefined =>
    readLatestRunIds(context.engine.database, 1, { repositories }).at(0);
  const id =
    latestOf(repositoriesHere(context.engine)) ??
    latestOf(repositoriesBelow(context.engine)) ??
    findRun(context.engine, 'last');
  // An operation that is done again must not act on a run that was started after its first try.
  return context.operation?.recordOnce('last', id) ?? id;
}

/** The run's repository, unless that is the working folder's. */
function otherFolderOf(engine: Engine, id: string): string | undefined {
  const repository = readRepository(engine.database, id);
  return repository === undefined || repositoriesHere(engine).includes(repository) ? undefined : repository;
}

/** Brings the run's mirror up to date if it is on Temporal, and gives `id` back. */
async function refreshMirror(context: Context, id: string): Promise<string> {
  if (isMirror(context.engine.database, id) && requireRun(context.engine, id).endedAt === undefined)
    await (await context.temporal?.())?.refresh(id);
  return id;
}

/** Refreshes the mirrors that a query of `list` or `stats` may select, and turns its `here` into repositories. */
export async function locateQuery<Query extends Pick<RunQuery, 'engine' | 'here'>>(
  context: Context,
  query: Query,
): Promise<Query & { repositories?: string[] }> {
  await refreshListed(context, query);
  return { ...query, repositories: query.here ? repositoriesHere(context.engine) : undefined };
}

/** Unless Temporal's runs are asked for, a server that is down must not hide the local ones. */
async function refreshListed(context: Context, query: Pick<RunQuery, 'engine'>): Promise<void> {
  if (query.engine === 'temporal') return (await context.temporal?.())?.refreshAll();
  // The query has yet to be checked, and a wrong one must not create a home folder.
  if (query.engine === 'local' || !existsSync(context.engine.home.database)) return;
  for (const id of readUnendedMirrors(context.engine.database)) {
    try {
      await (await context.temporal?.())?.refresh(id);
    } catch (error) {
      if (!(error instanceof FareroError)) throw error;
      if (error.code !== 'history-gone') return;
    }
  }
}
