import { setTimeout } from 'node:timers/promises';
import { FareroError, setAwakeTimeout } from '@farero/base';
import { POLL_MS, showRun, type RunView } from '@farero/history';
import { hasOwner, leaveRequest, readReply, withdrawRequest, type Engine, type Request } from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { DriveOptions } from '../host/drive-options.ts';
import { refusalOf, requireUnended } from './refusal.ts';
import { takeOver } from './take-over.ts';

/** An owner looks for requests many times a second, so one that takes this long is stopped or stuck. */
const REPLY_TIMEOUT_MS = 15_000;
/** To end its agents and save their work. */
const STOP_TIMEOUT_MS = 120_000;
const WAKE_OWNER = 'If that process is stopped, as by Ctrl-Z, bring it back with fg or kill it.';

/** Hands a person's request to a run on this machine. After a pause or a cancel, it waits for the owner to leave. */
export async function steerLocalRun(
  engine: Engine,
  id: string,
  request: Request,
  options: DriveOptions,
): Promise<RunView> {
  const view = await deliver(engine, id, request, options);
  const stops = request.type === 'pause' || request.type === 'cancel';
  if (!stops || (await waitForOwner(engine, id, STOP_TIMEOUT_MS))) return view;
  const message = `The process that owns run ${id} took the request, and has not stopped after ${STOP_TIMEOUT_MS / 1000} seconds.`;
  throw new FareroError('unavailable', 'owner-not-responding', message, {
    hint: `${WAKE_OWNER} Or wait on with: farero runs wait ${id}`,
  });
}

/** Has the run's owner take the request, and becomes that owner if there is none. */
async function deliver(
  engine: Engine,
  id: string,
  request: Request,
  options: DriveOptions,
): Promise<RunView> {
  for (;;) {
    const { status } = requireUnended(engine, id);
    if (!hasOwner(engine.home, id)) {
      // It waits in the store for whoever resumes the run.
      if (request.type === 'send') {
        leaveRequest(engine.database, id, request);
        return showRun(engine, id);
      }
      if (request.type === 'pause' && status === 'paused') return showRun(engine, id);
      const view = await takeOver(engine, id, { ...options, request });
      if (view !== undefined) return view;
    }
    const reply = await askOwner(engine, id, request);
    if (reply?.refusal) throw refusalOf(id, reply.refusal);
    if (reply) return showRun(engine, id);
  }
}

/** Undefined if the owner left without taking the request. */
async function askOwner(engine: Engine, id: string, request: Request): Promise<Reply | undefined> {
  const { database } = engine;
  const number = leaveRequest(database, id, request);
  const isInTime = await waitForOwner(
    engine,
    id,
    REPLY_TIMEOUT_MS,
    () => readReply(database, number) !== undefined,
  );
  // A cancel stays, so that an owner which wakes up spends no more. Any other would be doubled by a second try.
  const isKept = !isInTime && request.type === 'cancel';
  const reply = database.write(() => {
    const given = readReply(database, number);
    if (given !== undefined || !isKept) withdrawRequest(database, number);
    return given;
  });
  if (isInTime || reply !== undefined) return reply;
  const outcome = isKept ? 'The run is cancelled as soon as it goes on.' : 'The request was withdrawn.';
  throw new FareroError(
    'unavailable',
    'owner-not-responding',
    `The process that owns run ${id} did not answer within ${REPLY_TIMEOUT_MS / 1000} seconds. ${outcome}`,
    {
      hint: `${WAKE_OWNER} Then try again.`,
    },
  );
}

/** Whether the owner left, or `isDone` came true, within the limit. */
async function waitForOwner(
  { home }: Engine,
  id: string,
  limitMs: number,
  isDone = (): boolean => false,
): Promise<boolean> {
  const late = new AbortController();
  const cancelTimeout = setAwakeTimeout(() => late.abort(), limitMs);
  try {
    while (!late.signal.aborted && !isDone() && hasOwner(home, id)) await setTimeout(POLL_MS);
    return !late.signal.aborted;
  } finally {
    cancelTimeout();
  }
}
