import { setTimeout } from 'node:timers/promises';
import { FareroError, waitAtMost } from '@farero/base';
import { POLL_MS, showRun, type RunView } from '@farero/history';
import {
  hasOwner,
  insertRequest,
  readReply,
  withdrawRequest,
  type Engine,
  type Request,
} from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { DriveOptions } from '../host/drive-options.ts';
import { refusalOf, requireUnended } from './refusal.ts';
import { takeOver } from './take-over.ts';

/** An owner looks for requests many times a second, so one that takes this long is stopped or stuck. */
const REPLY_TIMEOUT_MS = 15_000;
/** The time that an owner gets to end its agents and save their work. */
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
      // The message waits in the store for whoever resumes the run.
      if (request.type === 'send') {
        insertRequest(engine.database, id, request);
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

/** Leaves the request in the store and waits for the reply. Gives undefined if the owner left without taking it. */
async function askOwner(engine: Engine, id: string, request: Request): Promise<Reply | undefined> {
  const { database } = engine;
  const number = insertRequest(database, id, request);
  const isInTime = await waitForOwner(
    engine,
    id,
    REPLY_TIMEOUT_MS,
    () => readReply(database, number) !== undefined,
  );
  // An unanswered cancel stays, so that an owner that wakes up spends no more.
  // Any other request is withdrawn, or the person's next try would double it.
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
  const timeUp = new AbortController();
  const poll = async (): Promise<true> => {
    while (!timeUp.signal.aborted && !isDone() && hasOwner(home, id)) await setTimeout(POLL_MS);
    return true;
  };
  return (await waitAtMost(limitMs, poll()).finally(() => timeUp.abort())) ?? false;
}
