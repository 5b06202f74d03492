import { FareroError } from '@farero/base';
import { goesOn, requireRun, runEvents, showRun, type EventOptions, type RunView } from '@farero/history';
import { readLastSeq, readPlan, type Request, type StoredEvent } from '@farero/store';
import type { Limits, Plan, Reply } from '@farero/workflows';
import type { DriveOptions } from '../api/options.ts';
import type { Engine } from '../engine.ts';
import { refusalOf } from './refusal.ts';

export type RemoteRequest =
  Request | { type: 'resume'; limits?: Partial<Limits>; allowHosts?: string[]; mayWait: boolean };

/** Runs that are hosted elsewhere. Each call brings the run's mirror in the store up to date. */
export interface RemoteRuns {
  /** Refuses, with no call to a server, a plan that `start` would. */
  vet(plan: Plan): Promise<void>;
  start(id: string, plan: Plan, options: DriveOptions): Promise<void>;
  /** Does nothing for a run that neither side has. */
  refresh(id: string): Promise<void>;
  refreshAll(): Promise<void>;
  /** Resolves once the run stands still. `onEvent` is given the events that come after event `after`. */
  follow(id: string, options: Pick<DriveOptions, 'onEvent' | 'signal'> & { after?: number }): Promise<void>;
  steer(id: string, request: RemoteRequest, options: DriveOptions): Promise<Reply>;
  close(): Promise<void>;
}

export async function startRemote(
  engine: Engine,
  id: string,
  plan: Plan,
  options: DriveOptions,
): Promise<RunView> {
  await (await remoteOf(engine)).start(id, plan, { ...options, mayWait: mayWaitRemotely(options) });
  return attend(engine, id, 0, options);
}

/** As with a local run, one that this sets going again is attended until it stops. */
export async function steerRemote(
  engine: Engine,
  id: string,
  request: RemoteRequest,
  options: DriveOptions,
): Promise<RunView> {
  const row = requireRun(engine, id);
  if (request.type === 'resume' && row.endedAt !== undefined) return showRun(engine, id);
  const after = readLastSeq(engine.database, id);
  const { refusal } = await (await remoteOf(engine)).steer(id, request, options);
  if (refusal) throw refusalOf(id, refusal);
  const setsGoing = !goesOn(row) && (request.type === 'resume' || request.type === 'answer');
  return setsGoing ? attend(engine, id, after, options) : showRun(engine, id);
}

/** Nobody is kept waiting by a run that is detached. */
export function mayWaitRemotely({ mayWait = false, detach = false }: DriveOptions): boolean {
  return mayWait || detach;
}

export async function waitForRemote(engine: Engine, id: string, signal?: AbortSignal): Promise<void> {
  if (requireRun(engine, id).endedAt === undefined) await (await remoteOf(engine)).follow(id, { signal });
}

export async function* followRemoteEvents(
  engine: Engine,
  id: string,
  options: EventOptions,
): AsyncGenerator<StoredEvent> {
  const over = new AbortController();
  const copying = waitForRemote(engine, id, over.signal).finally(() => over.abort());
  copying.catch(() => undefined);
  try {
    yield* runEvents(engine, id, options, () => !over.signal.aborted);
    await copying;
  } finally {
    over.abort();
  }
}

async function attend(engine: Engine, id: string, after: number, options: DriveOptions): Promise<RunView> {
  if (options.detach) return showRun(engine, id);
  const { onStart, onEvent, signal } = options;
  const remote = await remoteOf(engine);
  onStart?.({ id, plan: readPlan(engine.database, requireRun(engine, id)) });
  await remote.follow(id, { after, onEvent, signal }).catch(async (error: unknown) => {
    if (!signal?.aborted) throw error;
    const shown = readLastSeq(engine.database, id);
    await remote.steer(id, { type: 'pause' }, { onWarning: options.onWarning });
    await remote.follow(id, { after: shown, onEvent });
  });
  return showRun(engine, id);
}

function remoteOf({ temporal }: Engine): Promise<RemoteRuns> {
  if (temporal !== undefined) return temporal;
  throw new FareroError(
    'refused',
    'temporal-not-in-library',
    'The library does not start or steer runs on Temporal.',
    {
      hint: 'Use the farero command, with --json.',
    },
  );
}
